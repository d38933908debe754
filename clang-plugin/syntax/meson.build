front_end_sources += files(
  'grammar.cpp',
  'inheritance.cpp',
  'libc_index.cpp',
  'placement.cpp',
  'restrictions.cpp',
  'tile_static_attribute.cpp',
  'token_hook.cpp',
)
