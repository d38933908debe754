# Tests of hcc --check-kernels. The RUN lines of each file say what it checks.
foreach name : ['amp_faults', 'amp_lanes_in_step', 'freed_source', 'hc_faults', 'mixed_program']
  test(
    name,
    find_program('../compiler/run-lines'),
    args: [meson.project_build_root() / 'bin/hcc', llvm_bin, files(name + '.cpp')],
    suite: 'checker',
    depends: toolchain,
    timeout: test_timeout,
  )
endforeach

# Whole programs. The first line of each gives the words of its report, and the second the flags.
foreach name : ['barrier_missing_before_read', 'read_one_past_the_end']
  header = fs.read(name + '.cpp').split('\n')
  program = custom_target(
    input: name + '.cpp',
    output: name,
    depfile: name + '.d',
    command: [hcc_for_tests, header[1].replace('// flags:', '').split(), hcc_step],
    depends: toolchain,
  )
  test(
    name,
    find_program('expect-fault'),
    args: [files(name + '.cpp'), program, header[0].replace('// expect: fault', '').split()],
    suite: 'checker',
  )
endforeach
