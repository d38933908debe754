cpu_sources += files(
  'captured_values.cpp',
  'chosen_addresses.cpp',
  'fence_steps.cpp',
  'short_loops.cpp',
  'tested_loads.cpp',
  'tile_fill_analysis.cpp',
  'tile_fills.cpp',
)
