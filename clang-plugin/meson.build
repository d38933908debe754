# Code that needs LLVM alone is a library of its own, so that the IR tests can run single passes.
lowering_sources = files(
  'embedding.cpp',
  'linking/joined_code.cpp',
  'linking/portable_code.cpp',
)

subdir('analysis')
subdir('ir')
subdir('lowering')
subdir('pipeline')

front_end_sources = files(
  'diagnostics.cpp',
  'host_pass.cpp',
  'kernel_codegen.cpp',
  'kernel_pass.cpp',
  'launch_site.cpp',
  'message_log.cpp',
  'overloads.cpp',
  'plugin.cpp',
  'remark_relay.cpp',
  'special_members.cpp',
  'written_tiles.cpp',
)
subdir('checks')
subdir('msvc')
subdir('syntax')
subdir('targets/amdgpu')
subdir('linking')
subdir('unmarked')

lowering_interface = [include_directories('.'), runtime_interface]
subdir('targets/cpu')
subdir('targets/checked')
subdir('ordering')
subdir('ranges')
subdir('targets/nvptx')

lowering = static_library(
  'hcamp-lowering',
  lowering_sources,
  include_directories: lowering_interface,
  link_with: [checker, cpu_target, ordering, range_checks],
  dependencies: llvm,
  gnu_symbol_visibility: 'inlineshidden',
  override_options: unity + 'cpp_eh=none',
)

plugin = shared_module(
  'hcamp-plugin',
  front_end_sources,
  name_prefix: '',
  include_directories: lowering_interface,
  link_with: [lowering, visual_cpp],
  dependencies: [llvm, clang],
  override_options: unity + 'cpp_eh=none',
)
