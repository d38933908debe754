test(
  'intervals',
  executable(
    'intervals',
    'intervals.cpp',
    include_directories: ['..', runtime_interface],
    link_whole: test_main,
    dependencies: [boost_test, range_prover],
  ),
)

test(
  'range proofs',
  run_lines,
  args: [meson.project_build_root() / 'bin/hcc', llvm_bin, files('proofs.cpp')],
  depends: toolchain,
  timeout: test_timeout,
)

test(
  'ranges in trees',
  run_lines,
  args: [meson.project_build_root() / 'bin/hcc', llvm_bin, files('trees.cpp')],
  depends: toolchain,
  timeout: test_timeout,
)
