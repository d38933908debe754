lowering_sources += files(
  'atomics.cpp',
  'clocks.cpp',
  'code_object.cpp',
  'compile.cpp',
  'entry.cpp',
  'lanes.cpp',
  'memory.cpp',
  'ocml.cpp',
)
