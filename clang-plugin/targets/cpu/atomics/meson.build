cpu_sources += files(
  'locks.cpp',
  'private_copies.cpp',
)
