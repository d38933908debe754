# The AMD back end, without an AMD GPU. docs/amd.md says what this shows and what it cannot.
fake_rocr = shared_library(
  'hsa-runtime64',
  files(
    'fake_rocr/calls.cpp',
    'fake_rocr/engine.cpp',
    'fake_rocr/loader.cpp',
    'fake_rocr/memory.cpp',
    'fake_rocr/packets.cpp',
    'fake_rocr/queues.cpp',
    'fake_rocr/topology.cpp',
    'fake_rocr/twins.cpp',
  ),
  include_directories: runtime_interface,
  dependencies: [llvm, dependency('dl'), dependency('threads')],
  override_options: unity + 'optimization=0',
  soversion: 1,
  build_by_default: false,
)

fake_hsakmt = shared_library('hsakmt', 'fake_hsakmt.cpp', soversion: 1, build_by_default: false)

broken_clients = executable(
  'broken-clients',
  'broken_clients.cpp',
  link_with: fake_rocr,
  override_options: 'optimization=0',
  build_by_default: false,
)

foreach name : ['back_end.cpp', 'code_objects.cpp', 'faults.cpp', 'hc_info.test', 'strictness.cl']
  test(
    fs.stem(name),
    run_lines,
    args: [meson.project_build_root() / 'bin/hcc', llvm_bin, files(name)],
    env: {'FAKES': meson.current_build_dir()},
    suite: 'amd',
    depends: [toolchain, hc_info, fake_rocr, fake_hsakmt, broken_clients],
    timeout: test_timeout,
  )
endforeach
