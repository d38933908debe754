# Existing projects and their habits. The RUN lines of each file say what it checks.
foreach name : [
  'drop_in.cpp',
  'installed.test',
  'ppl.cpp',
  'solutions.test',
  'visual_cpp.cpp',
  'visual_cpp_advice.cpp',
  'visual_cpp_library.cpp',
  'visual_cpp_long.cpp',
  'visual_cpp_templates.cpp',
  'visual_cpp_windows.cpp',
]
  test(
    'porting ' + fs.stem(name),
    find_program('../compiler/run-lines'),
    args: [meson.project_build_root() / 'bin/hcc', llvm_bin, files(name)],
    env: {'build': meson.project_build_root()},
    suite: 'compiler',
    depends: [toolchain, hc_info, hcc_vs],
    timeout: test_timeout,
  )
endforeach
