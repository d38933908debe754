runtime_sources += files(
  'accumulation_steps.cpp',
  'devices.cpp',
  'kernel_job.cpp',
  'private_copies.cpp',
  'queue.cpp',
  'resident_tiles.cpp',
  'scratch.cpp',
  'track.cpp',
  'worker_pool.cpp',
)
