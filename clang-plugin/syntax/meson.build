front_end_sources += files(
  'libc_index.cpp',
  'placement.cpp',
  'restrictions.cpp',
  'token_hook.cpp',
)
