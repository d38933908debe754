run_pass = executable(
  'run-pass',
  'run_pass.cpp',
  include_directories: lowering_interface,
  link_with: lowering,
  dependencies: llvm,
  build_by_default: false,
)

passes = [
  'barrier_split',
  'blended_stores',
  'control_flow',
  'flatten',
  'interior',
  'mask_promotion',
  'prefetching',
  'row_bounds',
  'scratch_memory',
  'shapes',
  'steering',
  'widen',
  'window_loops',
]
foreach pass : passes
  test(
    'pass ' + pass,
    find_program('bash'),
    args: [
      '-o', 'pipefail', '-c', '"$0" "$1" "$2" | "$3" "$2"',
      run_pass, pass, files(pass + '.ll'), llvm_bin / 'FileCheck',
    ],
  )
endforeach

compilations = [
  'across_tiles',
  'aligned_spills',
  'axes',
  'in_registers',
  'lockstep',
  'no_gathers',
  'remarks',
  'row_walks',
  'scalar_regions',
  'steps',
  'spellings',
  'view_loops',
]
foreach name : compilations
  test(
    name,
    run_lines,
    args: [meson.project_build_root() / 'bin/hcc', llvm_bin, files(name + '.cpp')],
    depends: toolchain,
    timeout: test_timeout,
  )
endforeach
