cpu_sources += files(
  'blended_stores.cpp',
  'hoisted_loads.cpp',
  'lockstep.cpp',
  'mask_promotion.cpp',
  'scratch_objects.cpp',
  'whole_loads.cpp',
)
