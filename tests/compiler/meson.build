# Tests of hcc and the plugin's front end. The RUN lines of each file say what it checks.
foreach name : [
  'captures',
  'driver_arguments',
  'driver_stages',
  'headers',
  'host_code',
  'host_only_code',
  'kernel_forms',
  'names',
  'overloading',
  'shared_libraries',
  'spellings',
  'tile_static',
]
  test(
    name,
    find_program('run-lines'),
    args: [meson.project_build_root() / 'bin/hcc', llvm_bin, files(name + '.cpp')],
    suite: 'compiler',
    depends: toolchain,
    timeout: test_timeout,
  )
endforeach
