# libhsakmt's header only: hc-info loads the library if it is there.
cpp.has_header('hsakmt.h', required: true)

every_amd_gpu = '''
  gfx700 gfx701 gfx702 gfx801 gfx802 gfx803 gfx805 gfx810
  gfx900 gfx902 gfx904 gfx906 gfx908 gfx909 gfx90a gfx90c gfx940 gfx941 gfx942
  gfx1010 gfx1011 gfx1012 gfx1013 gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036
  gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1200 gfx1201
'''.split()

self_test = custom_target(
  input: 'self_test.cpp',
  output: 'self_test.o',
  depfile: 'self_test.d',
  command: [
    hcc, '-hc', '-fPIC', '-Wall', '-Wextra', '--offload-arch=' + ','.join(every_amd_gpu),
    '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
  ],
  depends: toolchain,
)

hc_info = executable(
  'hc-info',
  files(
    'accelerators.cpp',
    'amd_machine.cpp',
    'amd_topology.cpp',
    'main.cpp',
    'probe.cpp',
    'text.cpp',
  ),
  self_test,
  include_directories: runtime_interface,
  dependencies: [llvm.partial_dependency(compile_args: true), driver_libraries, dependency('dl')],
  link_with: runtime,
  build_rpath: '$ORIGIN/../lib',
  override_options: unity,
)
