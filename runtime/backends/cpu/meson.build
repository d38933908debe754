runtime_sources += files(
  'devices.cpp',
  'kernel_job.cpp',
  'queue.cpp',
  'resident_tiles.cpp',
  'scratch.cpp',
  'track.cpp',
  'worker_pool.cpp',
)
