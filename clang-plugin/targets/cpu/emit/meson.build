cpu_sources += files(
  'row_code.cpp',
  'row_loops.cpp',
  'thread_loops.cpp',
)
