runtime_sources += files(
  'deferred_errors.cpp',
  'exit.cpp',
  'fork.cpp',
  'interruption.cpp',
  'locked_heap.cpp',
)
