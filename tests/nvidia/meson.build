suites += {'nvidia': ['bursts', 'coarsening', 'own_variables', 'patches', 'subnormal_sums', 'warps']}

foreach name : ['atomic_orders', 'fake_driver', 'fake_memory', 'generated_code', 'shuffles']
  test(
    'nvidia ' + name,
    find_program('../compiler/run-lines'),
    args: [meson.project_build_root() / 'bin/hcc', llvm_bin, files('inputs' / name + '.cpp')],
    suite: 'compiler',
    depends: toolchain,
    timeout: test_timeout,
  )
endforeach
