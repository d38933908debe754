runtime_interface = include_directories('include')

runtime_sources = files(
  'api/devices.cpp',
  'api/kernels.cpp',
  'api/memory.cpp',
  'api/queues.cpp',
  'api/status.cpp',
  'backends/cpu/devices.cpp',
  'backends/cpu/kernel_job.cpp',
  'backends/cpu/queue.cpp',
  'backends/cpu/worker_pool.cpp',
  'backends/cuda/context.cpp',
  'backends/cuda/device.cpp',
  'backends/cuda/driver.cpp',
  'backends/cuda/kernel.cpp',
  'backends/cuda/queue.cpp',
  'backends/cuda/staging.cpp',
  'buffer.cpp',
  'copy.cpp',
  'device.cpp',
  'device_list.cpp',
  'domain.cpp',
  'error.cpp',
  'kernel_logs.cpp',
  'kernel_registry.cpp',
  'launch.cpp',
  'log_text.cpp',
  'queue.cpp',
  'raw_memory.cpp',
  'region.cpp',
  'variables.cpp',
)

runtime = shared_library(
  'hcamp',
  runtime_sources,
  include_directories: runtime_interface,
  dependencies: [dependency('boost'), dependency('threads'), dependency('dl')],
  gnu_symbol_visibility: 'hidden',
  link_args: [
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
    # Worker threads and exit handlers must outlive a library that brought the runtime in.
    '-Wl,-z,nodelete',
  ],
  link_depends: 'exports.map',
  override_options: unity,
  soversion: 1,
)
