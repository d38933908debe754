runtime_sources += files(
  'domain.cpp',
  'kernel_registry.cpp',
  'launch.cpp',
  'range_binding.cpp',
  'variables.cpp',
)
