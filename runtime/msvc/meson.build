# The C library of --msvc-compat, which msvc/detail/c_library.h declares.
msvc_runtime = static_library(
  'hcamp-msvc-runtime',
  'clock.cpp',
  'integers.cpp',
  'print.cpp',
  'random.cpp',
  'scan.cpp',
  'text_files.cpp',
  'updated_text.cpp',
  'utf8.cpp',
  dependencies: dependency('boost'),
  gnu_symbol_visibility: 'hidden',
  override_options: unity,
)
