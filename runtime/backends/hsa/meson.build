# ROCr's headers only: the library is loaded when a program runs, if it is there.
cpp.has_header('hsa/hsa_ext_amd.h', required: true)

hsa_backend = static_library(
  'hcamp-hsa',
  'address_space.cpp',
  'argument_pool.cpp',
  'context.cpp',
  'device.cpp',
  'discovery.cpp',
  'driver.cpp',
  'kernel.cpp',
  'packet_ring.cpp',
  'queue.cpp',
  'signal_pool.cpp',
  'staging.cpp',
  include_directories: ['../..', runtime_interface],
  dependencies: runtime_dependencies,
  gnu_symbol_visibility: 'hidden',
  override_options: ['unity=on', 'unity_size=16'],
)
