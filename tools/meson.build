hcamp_ld = executable(
  'hcamp-ld',
  'hcamp-ld/main.cpp',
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
    'hcc/main.cpp',
    'hcc/old_options.cpp',
    'hcc/utf16_sources.cpp',
  ),
  cpp_args: [
    '-DHCAMP_CLANG="@0@"'.format(llvm_bin / 'clang++'),
    '-DHCAMP_VERSION="@0@"'.format(meson.project_version()),
  ],
  dependencies: [llvm.partial_dependency(compile_args: true), driver_libraries],
  link_depends: hcamp_ld,
  override_options: unity,
)

hcc_config = executable('hcc-config', 'hcc-config/main.cpp')
