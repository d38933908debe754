# Tests that drive gdb, the sanitizers and the coverage tools. The RUN lines say what each checks.
foreach name : ['coverage', 'flags', 'same_results', 'gdb', 'sanitizers']
  test(
    name,
    run_lines,
    args: [meson.project_build_root() / 'bin/hcc', llvm_bin, files(name + '.cpp')],
    suite: 'debugging',
    depends: toolchain,
    timeout: test_timeout,
  )
endforeach
