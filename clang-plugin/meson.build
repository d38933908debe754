# Code that needs LLVM alone is a library of its own, so that the IR tests can run single passes.
lowering_sources = []

subdir('analysis')
subdir('host')
subdir('instrumentation')
subdir('ir')
subdir('lowering')
subdir('pipeline')
subdir('frontend')
subdir('link')
subdir('targets/amdgpu')

lowering_interface = [include_directories('.'), runtime_interface]
subdir('targets/cpu')
subdir('targets/checked')
subdir('targets/debug')
subdir('ordering')
subdir('ranges')
subdir('targets/nvptx')

lowering = static_library(
  'hcamp-lowering',
  lowering_sources,
  include_directories: lowering_interface,
  link_with: [checker, cpu_target, debug_target, ordering, range_checks],
  dependencies: llvm,
  gnu_symbol_visibility: 'inlineshidden',
  override_options: unity + 'cpp_eh=none',
)

plugin = shared_module(
  'hcamp-plugin',
  front_end_sources,
  name_prefix: '',
  include_directories: lowering_interface,
  cpp_args: '-DHCAMP_VERSION="@0@"'.format(meson.project_version()),
  link_with: [lowering, visual_cpp],
  dependencies: [llvm, clang],
  override_options: unity + 'cpp_eh=none',
)
