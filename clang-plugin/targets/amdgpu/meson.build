lowering_sources += files(
  'code_object.cpp',
  'compile.cpp',
  'entry.cpp',
  'lanes.cpp',
  'memory.cpp',
  'ocml.cpp',
)
