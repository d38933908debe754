suites += {
  'library': [
    'amp_accelerators',
    'amp_array',
    'amp_array_view',
    'amp_coherence',
    'amp_copy',
    'amp_errors',
    'amp_index',
    'amp_math',
    'amp_math_accuracy',
    'amp_tiles',
    'hc_extensions',
  ],
}

test(
  'library refusals',
  find_program('../compiler/run-lines'),
  args: [meson.project_build_root() / 'bin/hcc', llvm_bin, files('inputs/refusals.cpp')],
  suite: 'compiler',
  depends: toolchain,
  timeout: test_timeout,
)
