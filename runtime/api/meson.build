runtime_sources += files(
  'cuda.cpp',
  'devices.cpp',
  'events.cpp',
  'hsa.cpp',
  'kernels.cpp',
  'memory.cpp',
  'pointers.cpp',
  'queues.cpp',
  'status.cpp',
)
