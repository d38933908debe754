# hcc looks for it in its own folder.
hcamp_ld = executable(
  'hcamp-ld',
  'hcamp-ld/main.cpp',
  include_directories: lowering_interface,
  link_with: lowering,
  dependencies: llvm,
)

hcc = executable(
  'hcc',
  files('hcc/clang_command.cpp', 'hcc/command_line.cpp', 'hcc/main.cpp'),
  cpp_args: [
    '-DHCAMP_CLANG="@0@"'.format(llvm_bin / 'clang++'),
    '-DHCAMP_VERSION="@0@"'.format(meson.project_version()),
  ],
  dependencies: [llvm, clang],
  link_depends: hcamp_ld,
  override_options: unity,
)
