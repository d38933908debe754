front_end_sources += files(
  'captures.cpp',
  'object_layout.cpp',
  'reachable_code.cpp',
  'tile_static.cpp',
)
