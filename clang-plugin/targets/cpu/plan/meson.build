cpu_sources += files(
  'row_walks.cpp',
  'scalar_choice.cpp',
  'vector_width.cpp',
)
