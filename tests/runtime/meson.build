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
runtime_suites = [
  'coherence',
]

runtime_test_objects = []
foreach name : runtime_suites
  runtime_test_objects += custom_target(
    input: name + '.cpp',
    output: name + '.o',
    depfile: name + '.d',
    command: [hcc_for_tests, '-hc', '-cpu', '-c', hcc_step],
    depends: toolchain,
  )
endforeach

runtime_tests = executable(
  'runtime-tests',
  'test_devices.cpp',
  runtime_test_objects,
  include_directories: ['..', '../../runtime', runtime_interface],
  link_whole: [runtime_core, test_main],
  dependencies: [boost_test, runtime_dependencies],
)

# A process for each, since some lose a device and some need a runtime that has not started.
foreach name : runtime_suites
  test('runtime ' + name, runtime_tests, args: '--run_test=' + name, timeout: test_timeout)
endforeach
