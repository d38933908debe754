instrumentation_sources = files(
  'counters.cpp',
  'gcov.cpp',
  'hardening.cpp',
  'region_counters.cpp',
  'sanitizers.cpp',
)
