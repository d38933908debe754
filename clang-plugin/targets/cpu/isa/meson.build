cpu_sources += files(
  'instruction_set.cpp',
)
