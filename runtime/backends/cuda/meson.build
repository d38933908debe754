runtime_sources += files(
  'block_shape.cpp',
  'context.cpp',
  'device.cpp',
  'driver.cpp',
  'exposure.cpp',
  'kernel.cpp',
  'memory_pool.cpp',
  'module.cpp',
  'queue.cpp',
  'staging.cpp',
)
