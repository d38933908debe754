cpu_sources += files(
  'large_locals.cpp',
  'precomputation.cpp',
  'scratch_memory.cpp',
  'thread_function.cpp',
)
