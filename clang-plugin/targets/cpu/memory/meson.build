cpu_sources += files(
  'index_pattern.cpp',
  'narrow_sums.cpp',
  'overlap_checks.cpp',
  'panels.cpp',
  'prefetching.cpp',
  'record_accesses.cpp',
  'record_loops.cpp',
  'streaming.cpp',
  'turn_taking.cpp',
)
