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
    'amp_math_consistency',
    'amp_tiles',
    'hc_extensions',
  ],
}

# The RUN lines of each file say what it checks.
foreach name : ['back_end_failures', 'refusals', 'stl_headers']
  test(
    'library ' + name,
    find_program('../compiler/run-lines'),
    args: [meson.project_build_root() / 'bin/hcc', llvm_bin, files('inputs' / name + '.cpp')],
    suite: 'compiler',
    depends: toolchain,
    timeout: test_timeout,
  )
endforeach

# The algorithms use the default accelerator, so this is a program of its own. Clang 19 finds a
# deprecated call inside libstdc++ 12's stable_sort.
parallel_stl = custom_target(
  input: 'parallel_stl.cpp',
  output: 'parallel-stl-tests',
  depfile: 'parallel-stl-tests.d',
  command: [hcc_for_tests, '-Wno-deprecated-declarations', hcc_step, '-lboost_unit_test_framework'],
  depends: toolchain,
)
default_programs += parallel_stl
foreach path : gpus + ['simd', 'ref']
  test(
    'parallel STL on ' + path.replace(':', ' '),
    run,
    args: ['CPPAMP_DEFAULT_ACCELERATOR=' + path, parallel_stl],
    timeout: test_timeout,
  )
endforeach
