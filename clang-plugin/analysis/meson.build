lowering_sources += files(
  'accesses.cpp',
  'accumulators.cpp',
  'control_flow.cpp',
  'lookups.cpp',
  'polling.cpp',
  'records.cpp',
  'roots.cpp',
  'shape.cpp',
  'shape_analysis.cpp',
  'shared_accesses.cpp',
)

range_analysis_sources = files(
  'facts.cpp',
  'harmless_copy.cpp',
  'index_pattern.cpp',
  'kernel_ranges.cpp',
  'loop_ranges.cpp',
  'origins.cpp',
  'piece_bounds.cpp',
  'pieces.cpp',
  'short_loop_ranges.cpp',
  'step_list.cpp',
  'tested_ranges.cpp',
  'value_ranges.cpp',
)
