lowering_sources += files(
  'all_targets.cpp',
  'packed_results.cpp',
  'pipeline.cpp',
)
