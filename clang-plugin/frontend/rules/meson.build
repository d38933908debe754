front_end_sources += files(
  'captures.cpp',
  'kernel_paths.cpp',
  'reachable_code.cpp',
  'tile_static.cpp',
)
subdir('amp')
