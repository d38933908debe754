cpu_sources += files(
  'row_code.cpp',
  'thread_loops.cpp',
)
