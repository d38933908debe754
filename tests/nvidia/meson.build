suites += {'nvidia': ['coarsening']}

test(
  'nvidia generated_code',
  find_program('../compiler/run-lines'),
  args: [meson.project_build_root() / 'bin/hcc', llvm_bin, files('generated_code.cpp')],
  suite: 'compiler',
  depends: toolchain,
  timeout: test_timeout,
)
