cpu_sources += files(
  'interior.cpp',
)
