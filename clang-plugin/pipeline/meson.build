lowering_sources += files(
  'pipeline.cpp',
)
