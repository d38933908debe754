# Precompiled headers, caches, editors and parallel compiles, each with the real tool.
foreach name : [
  'editors',
  'parallel',
  'precompiled_amp',
  'precompiled_hc',
  'precompiled_misfits',
  'precompiled_visual_cpp',
]
  test(
    name,
    find_program('../compiler/run-lines'),
    args: [meson.project_build_root() / 'bin/hcc', llvm_bin, files(name + '.test')],
    suite: 'compiler',
    depends: toolchain,
    timeout: test_timeout,
  )
endforeach
