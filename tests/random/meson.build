generate = executable(
  'generate',
  files(
    'generator/accumulations.cpp',
    'generator/exchanges.cpp',
    'generator/expressions.cpp',
    'generator/generate.cpp',
    'generator/grids.cpp',
    'generator/indices.cpp',
    'generator/kernel_source.cpp',
    'generator/neighbourhoods.cpp',
    'generator/ownership.cpp',
    'generator/shapes.cpp',
    'generator/statements.cpp',
    'generator/synchronisation.cpp',
    'generator/tile_algorithms.cpp',
    'generator/views.cpp',
  ),
  include_directories: '..',
  override_options: ['optimization=0', 'unity=on', 'unity_size=20'],
)

random_harness = static_library(
  'harness',
  files('harness/main.cpp', 'harness/trial.cpp', 'model/threads.cpp'),
  include_directories: '..',
  override_options: unity + 'optimization=1',
)

# Random code is full of self-comparisons and constant conditions.
hcc_for_random = [hcc, '-std=c++20', '-w', '-I' + meson.current_source_dir() / '..']

foreach dialect, flags : {'amp': ['-std=c++amp', '-fpermissive'], 'hc': ['-hc']}
  name = 'random-kernels-' + dialect
  source = custom_target(
    output: name + '.cpp',
    command: [generate, dialect, 'all', '1', '30', '@OUTPUT@'],
  )
  objects = []
  foreach side, side_flags : {'accelerators': flags, 'model': ['-DRANDOM_MODEL']}
    objects += custom_target(
      input: source,
      output: '@0@-@1@.o'.format(name, side),
      depfile: '@0@-@1@.d'.format(name, side),
      command: [hcc_for_random, side_flags, '-c', hcc_step],
      depends: toolchain,
    )
  endforeach
  touring_programs += custom_target(
    input: [objects, random_harness],
    output: name,
    command: [hcc, '@INPUT@', '-o', '@OUTPUT@'],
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
  command: [hcc_for_random, hcc_step],
  depends: toolchain,
)
