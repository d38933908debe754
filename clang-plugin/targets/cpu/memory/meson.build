cpu_sources += files(
  'narrow_sums.cpp',
  'overlap_checks.cpp',
  'panels.cpp',
  'prefetching.cpp',
  'record_accesses.cpp',
  'record_loops.cpp',
  'streaming.cpp',
  'turn_taking.cpp',
)
