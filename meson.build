project(
  'hcamp',
  'cpp',
  version: '0.1.0',
  meson_version: '>= 1.0',
  default_options: [
    'cpp_std=c++20',
    'debug=false',
    'optimization=2',
    # A prefix of its own, since bin/clang++ must not hide the system's.
    'prefix=/opt/hcamp',
    'warning_level=2',
  ],
)

llvm_config = find_program('llvm-config-19')
llvm_bin = run_command(llvm_config, '--bindir', check: true).stdout().strip()
llvm_lib = run_command(llvm_config, '--libdir', check: true).stdout().strip()
llvm_include = run_command(llvm_config, '--includedir', check: true).stdout().strip()

cpp = meson.get_compiler('cpp')
llvm = declare_dependency(
  compile_args: ['-isystem' + llvm_include],
  dependencies: cpp.find_library('LLVM', dirs: llvm_lib),
)
clang = cpp.find_library('clang-cpp', dirs: llvm_lib)

# For <ppl.h>. hcc links it into the programs that use it.
dependency('tbb')

# Parsing LLVM's and Boost's headers takes most of the time of both the build and clang-tidy.
unity = ['unity=on', 'unity_size=9']

subdir('runtime')
subdir('clang-plugin')
subdir('tools')

run_command(
  'scripts/link-build-tree',
  meson.project_source_root(),
  meson.project_build_root(),
  check: true,
)

# What a target that is built with hcc depends on.
toolchain = [hcc, hcc_config, plugin, runtime]
subdir('tools/hc-info')
alias_target('toolchain', toolchain, hc_info, hcc_vs)

subdir('packaging')
subdir('benchmarks')
subdir('tests')
subdir('examples')
