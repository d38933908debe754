suites += {'graphics': ['amp_sampling', 'amp_short_vectors', 'amp_textures', 'hc_short_vectors']}

foreach name : ['generated_code', 'nested_swizzles', 'refusals']
  test(
    'graphics ' + name,
    find_program('../compiler/run-lines'),
    args: [meson.project_build_root() / 'bin/hcc', llvm_bin, files(name + '.cpp')],
    suite: 'compiler',
    depends: toolchain,
    timeout: test_timeout,
  )
endforeach
