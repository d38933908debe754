cpu_sources += files(
  'deferred_atomics.cpp',
)
