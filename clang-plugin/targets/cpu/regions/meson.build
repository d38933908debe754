cpu_sources += files(
  'barrier_split.cpp',
  'lone_threads.cpp',
  'row_bounds.cpp',
  'slot_sharing.cpp',
  'steering.cpp',
)
