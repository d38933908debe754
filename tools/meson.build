hcc = executable(
  'hcc',
  files('hcc/clang_command.cpp', 'hcc/command_line.cpp', 'hcc/main.cpp'),
  cpp_args: [
    '-DHCAMP_CLANG="@0@"'.format(llvm_bin / 'clang++'),
    '-DHCAMP_VERSION="@0@"'.format(meson.project_version()),
  ],
  dependencies: [llvm, clang],
  override_options: unity,
)
