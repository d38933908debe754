generate = executable(
  'generate',
  files('expressions.cpp', 'generate.cpp', 'indices.cpp', 'ownership.cpp', 'statements.cpp'),
  override_options: 'optimization=0',
)

foreach seed : ['1', '2']
  source = custom_target(
    output: 'seed-@0@.cpp'.format(seed),
    command: [generate, seed, '20', '@OUTPUT@'],
  )
  touring_programs += custom_target(
    input: source,
    output: 'random-kernels-' + seed,
    depfile: 'random-kernels-@0@.d'.format(seed),
    command: [hcc, '-std=c++20', '-I' + meson.current_source_dir() / '..', hcc_step],
    depends: toolchain,
  )
endforeach
