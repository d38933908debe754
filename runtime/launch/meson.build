runtime_sources += files(
  'accumulator_windows.cpp',
  'domain.cpp',
  'kernel_loading.cpp',
  'launch.cpp',
  'range_binding.cpp',
  'variables.cpp',
)
