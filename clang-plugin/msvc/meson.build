visual_cpp = static_library(
  'hcamp-msvc',
  'advice.cpp',
  'entry_point.cpp',
  'exceptions.cpp',
  'includes.cpp',
  'library_calls.cpp',
  'mode.cpp',
  'statements.cpp',
  'temporaries.cpp',
  include_directories: '..',
  dependencies: llvm,
  override_options: unity + 'cpp_eh=none',
)
