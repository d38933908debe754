cpu_sources += files(
  'description.cpp',
  'estimate.cpp',
  'memory_plan.cpp',
  'plan.cpp',
  'vector_width.cpp',
)
