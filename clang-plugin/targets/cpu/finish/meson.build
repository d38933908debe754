cpu_sources += files(
  'blended_stores.cpp',
  'lockstep.cpp',
  'mask_promotion.cpp',
  'scratch_objects.cpp',
  'tiles_in_registers.cpp',
  'whole_loads.cpp',
)
