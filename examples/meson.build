# Each example checks its own result, which makes it a test.
examples = {
  'mandelbrot': {'flags': ['-std=c++amp', '-lpng'], 'arguments': [meson.current_build_dir() / 'test.png']},
  'vector_add': {'flags': ['-hc'], 'arguments': []},
}
foreach name, example : examples
  program = custom_target(
    input: name + '.cpp',
    output: name,
    depfile: name + '.d',
    command: [hcc_for_tests, '-O2', hcc_step, example['flags']],
    depends: toolchain,
  )
  test('example ' + name, run, args: [program, example['arguments']], timeout: test_timeout)
endforeach
