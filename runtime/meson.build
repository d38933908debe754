runtime_interface = include_directories('include')

runtime_sources = []
subdir('api')
subdir('backends/cpu')
subdir('backends/cuda')
subdir('backends/tuning')
subdir('coherence')
subdir('devices')
subdir('fibres')
subdir('launch')
subdir('process')
subdir('ranges')
subdir('raw_memory')
subdir('regions')
subdir('support')
subdir('trace')

runtime_dependencies = [
  dependency('boost'),
  dependency('dl'),
  dependency('nlohmann_json'),
  dependency('threads'),
]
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
  'devices/gpu_discovery.cpp',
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
