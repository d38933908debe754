cpu_sources += files(
  'index_range.cpp',
  'interior.cpp',
)
