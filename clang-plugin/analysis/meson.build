lowering_sources += files(
  'control_flow.cpp',
  'polling.cpp',
  'shape.cpp',
  'shape_analysis.cpp',
  'shared_accesses.cpp',
)
