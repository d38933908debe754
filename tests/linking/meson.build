foreach name : [
  'faults',
  'machine_paths',
  'other_files',
  'released_objects',
  'unloading',
  'unmarked_callers',
]
  test(
    'linking ' + name,
    run_lines,
    args: [meson.project_build_root() / 'bin/hcc', llvm_bin, files(name + '.cpp')],
    suite: 'compiler',
    depends: toolchain,
    timeout: test_timeout,
  )
endforeach
