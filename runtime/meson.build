runtime_interface = include_directories('include')

runtime_sources = files(
  'api/devices.cpp',
  'api/events.cpp',
  'api/hsa.cpp',
  'api/kernels.cpp',
  'api/memory.cpp',
  'api/pointers.cpp',
  'api/queues.cpp',
  'api/status.cpp',
  'backends/cpu/devices.cpp',
  'backends/cpu/kernel_job.cpp',
  'backends/cpu/queue.cpp',
  'backends/cpu/scratch.cpp',
  'backends/cpu/track.cpp',
  'backends/cpu/worker_pool.cpp',
  'backlog.cpp',
  'buffer.cpp',
  'byte_map.cpp',
  'callbacks.cpp',
  'copy.cpp',
  'cores.cpp',
  'cpu_quota.cpp',
  'device.cpp',
  'device_list.cpp',
  'domain.cpp',
  'error.cpp',
  'exit.cpp',
  'fork.cpp',
  'interruption.cpp',
  'kernel_logs.cpp',
  'kernel_registry.cpp',
  'launch.cpp',
  'locked_heap.cpp',
  'log_text.cpp',
  'milestone.cpp',
  'pointer_table.cpp',
  'queue.cpp',
  'raw_copy.cpp',
  'raw_memory.cpp',
  'region.cpp',
  'replicas.cpp',
  'resident_tiles.cpp',
  'settings.cpp',
  'source_memory.cpp',
  'threads.cpp',
  'ticks.cpp',
  'trace/chrome_file.cpp',
  'trace/output_file.cpp',
  'trace/purpose.cpp',
  'trace/recorder.cpp',
  'trace/summary.cpp',
  'trace/timeline.cpp',
  'trace/waste.cpp',
  'uses.cpp',
  'variables.cpp',
  'verdict.cpp',
)
subdir('backends/cuda')
subdir('ranges')

runtime_dependencies = [dependency('boost'), dependency('threads'), dependency('dl')]
subdir('checker')

# All but the search for GPUs, which the runtime's tests replace.
runtime_core = static_library(
  'hcamp-core',
  runtime_sources,
  link_with: [runtime_checker, range_prover_library],
  include_directories: runtime_interface,
  dependencies: runtime_dependencies,
  gnu_symbol_visibility: 'hidden',
  override_options: unity,
)

subdir('backends/hsa')
subdir('math')
subdir('msvc')

runtime = shared_library(
  'hcamp',
  'backends/discovery.cpp',
  include_directories: runtime_interface,
  dependencies: runtime_dependencies,
  gnu_symbol_visibility: 'hidden',
  link_args: [
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
    # Worker threads and exit handlers must outlive a library that brought the runtime in.
    '-Wl,-z,nodelete',
  ],
  link_depends: 'exports.map',
  link_whole: [runtime_core, runtime_checker, hsa_backend, msvc_runtime, vector_math],
  soversion: 1,
)
