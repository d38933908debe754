# Tests of hcc and the plugin's front end. The RUN lines of each file say what it checks.
run_lines = find_program('run-lines')
foreach name : [
  'amp_messages',
  'amp_rules',
  'amp_valid',
  'both_sides',
  'captures',
  'computed_goto',
  'driver_arguments',
  'driver_stages',
  'headers',
  'host_code',
  'host_only_code',
  'kernel_forms',
  'mistakes',
  'names',
  'openmp',
  'overloading',
  'property_operands',
  'run_lines',
  'shared_libraries',
  'spellings',
  'tile_static',
  'user_macros',
  'vector_code',
]
  test(
    name,
    run_lines,
    args: [meson.project_build_root() / 'bin/hcc', llvm_bin, files(name + '.cpp')],
    suite: 'compiler',
    depends: toolchain,
    timeout: test_timeout,
  )
endforeach
