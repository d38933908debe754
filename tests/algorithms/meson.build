suites += {
  'algorithms': ['amp_elements', 'amp_in_kernels', 'amp_sorts', 'amp_sums', 'hc_algorithms'],
}

test(
  'algorithms header',
  find_program('../compiler/run-lines'),
  args: [meson.project_build_root() / 'bin/hcc', llvm_bin, files('inputs/header.cpp')],
  suite: 'compiler',
  depends: toolchain,
  timeout: test_timeout,
)
