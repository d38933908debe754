runtime_sources += files(
  'context.cpp',
  'device.cpp',
  'driver.cpp',
  'kernel.cpp',
  'queue.cpp',
  'staging.cpp',
)
