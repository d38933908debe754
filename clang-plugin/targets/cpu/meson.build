cpu_sources = files('compile.cpp', 'split_kernel.cpp', 'version.cpp')
subdir('across')
subdir('atomics')
subdir('axes')
subdir('borders')
subdir('emit')
subdir('finish')
subdir('isa')
subdir('memory')
subdir('plan')
subdir('prepare')
subdir('regions')
subdir('thread')
subdir('wavefronts')
subdir('widen')

cpu_target = static_library(
  'hcamp-cpu-target',
  cpu_sources,
  include_directories: lowering_interface,
  dependencies: llvm,
  gnu_symbol_visibility: 'inlineshidden',
  override_options: ['unity=on', 'unity_size=12', 'cpp_eh=none'],
)
