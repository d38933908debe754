debug_target = static_library(
  'hcamp-debug',
  instrumentation_sources,
  'compile.cpp',
  'entry.cpp',
  'lines.cpp',
  'sanitizing.cpp',
  'variables.cpp',
  include_directories: lowering_interface,
  dependencies: llvm,
  gnu_symbol_visibility: 'inlineshidden',
  override_options: ['unity=on', 'unity_size=12', 'cpp_eh=none'],
)
