clang_path = '-DHCAMP_CLANG="@0@"'.format(llvm_bin / 'clang++')

hcamp_ld = executable(
  'hcamp-ld',
  'hcamp-ld/main.cpp',
  'hcc/gpu_tools.cpp',
  cpp_args: clang_path,
  include_directories: lowering_interface,
  link_with: lowering,
  dependencies: llvm,
)

# Loading LLVM's shared libraries would take longer than Clang needs for a small file.
driver_libraries = []
foreach name : [
  'clangDriver',
  'LLVMBitstreamReader',
  'LLVMOption',
  'LLVMTargetParser',
  'LLVMSupport',
  'LLVMDemangle',
]
  driver_libraries += cpp.find_library(name, dirs: llvm_lib, static: true)
endforeach

hcc = executable(
  'hcc',
  files(
    'hcc/amd_targets.cpp',
    'hcc/clang_command.cpp',
    'hcc/command_line.cpp',
    'hcc/gpu_tools.cpp',
    'hcc/main.cpp',
    'hcc/old_options.cpp',
    'hcc/option_limits.cpp',
    'hcc/precompiled_headers.cpp',
    'hcc/utf16_sources.cpp',
  ),
  cpp_args: [
    clang_path,
    '-DHCAMP_VERSION="@0@"'.format(meson.project_version()),
  ],
  dependencies: [llvm.partial_dependency(compile_args: true), driver_libraries],
  link_depends: hcamp_ld,
  override_options: unity,
)

hcc_config = executable('hcc-config', 'hcc-config/main.cpp')

hcc_vs = executable(
  'hcc-vs',
  files(
    'hcc-vs/cmake_file.cpp',
    'hcc-vs/cmake_text.cpp',
    'hcc-vs/compile_settings.cpp',
    'hcc-vs/condition.cpp',
    'hcc-vs/evaluation.cpp',
    'hcc-vs/files.cpp',
    'hcc-vs/main.cpp',
    'hcc-vs/plan.cpp',
    'hcc-vs/project.cpp',
    'hcc-vs/properties.cpp',
    'hcc-vs/solution.cpp',
  ),
  dependencies: [
    llvm.partial_dependency(compile_args: true),
    driver_libraries,
    dependency('pugixml'),
  ],
  override_options: ['unity=on', 'unity_size=11'],
)
