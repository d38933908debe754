boost_test = dependency('boost', modules: 'unit_test_framework')

test(
  'image formats',
  executable(
    'image-format',
    'image_format.cpp',
    include_directories: ['..', runtime_interface],
    link_with: runtime,
    link_whole: test_main,
    dependencies: boost_test,
  ),
)

# These run on a runtime of their own, which finds test_devices.cpp's devices in place of GPUs.
runtime_tests = executable(
  'runtime-tests',
  'byte_maps.cpp',
  'test_devices.cpp',
  'tuning.cpp',
  custom_target(
    input: 'suites.cpp',
    output: 'suites.o',
    depfile: 'suites.d',
    command: [hcc_for_tests, '-hc', '-std=c++20', '-cpu', '-I@SOURCE_ROOT@/runtime', '-c', hcc_step],
    depends: toolchain,
  ),
  include_directories: ['..', '../../runtime', runtime_interface],
  link_whole: [runtime_core, test_main],
  dependencies: [boost_test, runtime_dependencies],
)
test('runtime', runtime_tests, timeout: test_timeout)

at_scale = custom_target(
  input: 'at_scale.cpp',
  output: 'at-scale',
  depfile: 'at-scale.d',
  command: [hcc_for_tests, '-hc', '-O2', hcc_step],
  depends: toolchain,
)
default_programs += at_scale
foreach path : gpus + ['simd']
  test(
    'runtime at scale on ' + path.replace(':', ' '),
    run,
    args: ['CPPAMP_DEFAULT_ACCELERATOR=' + path, at_scale],
    timeout: test_timeout,
  )
endforeach

foreach sanitizers : ['address,undefined', 'thread']
  test(
    'runtime with sanitizers for ' + sanitizers.replace(',', ' and '),
    find_program('sanitize'),
    args: [meson.project_build_root() / 'bin/hcc', sanitizers],
    depends: toolchain,
    # They take longest, so they start first.
    priority: 1,
    timeout: test_timeout,
  )
endforeach
