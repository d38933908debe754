cpu_sources += files(
  'barrier_split.cpp',
  'slot_sharing.cpp',
  'steering.cpp',
  'thread_guards.cpp',
)
