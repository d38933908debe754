lowering_sources += files(
  'coarsening/axis_analysis.cpp',
  'coarsening/coarsen.cpp',
  'coarsening/cost_model.cpp',
  'coarsening/interleave.cpp',
  'coarsening/wide_accesses.cpp',
  'compile.cpp',
  'divergent_barriers.cpp',
  'entry.cpp',
  'libdevice.cpp',
  'local_atomics.cpp',
  'memory.cpp',
  'peepholes.cpp',
)
