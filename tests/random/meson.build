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

generate_indices = executable(
  'generate-indices',
  'generate_indices.cpp',
  include_directories: '..',
  override_options: 'optimization=0',
)
touring_programs += custom_target(
  input: custom_target(output: 'indices.cpp', command: [generate_indices, '1', '40', '@OUTPUT@']),
  output: 'random-indices',
  depfile: 'random-indices.d',
  command: [hcc, '-std=c++20', '-w', '-I' + meson.current_source_dir() / '..', hcc_step],
  depends: toolchain,
)
