runtime_sources += files(
  'domain.cpp',
  'kernel_loading.cpp',
  'launch.cpp',
  'range_binding.cpp',
  'variables.cpp',
)
