front_end_sources += files(
  'barriers.cpp',
  'bodies.cpp',
  'calls.cpp',
  'check.cpp',
  'declarators.cpp',
  'referee.cpp',
  'types.cpp',
)
