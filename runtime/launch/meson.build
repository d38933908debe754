runtime_sources += files(
  'accumulator_windows.cpp',
  'domain.cpp',
  'kernel_loading.cpp',
  'launch.cpp',
  'overlaps.cpp',
  'range_binding.cpp',
  'variables.cpp',
)
