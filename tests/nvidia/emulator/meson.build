emulated_gpu = shared_library(
  'cuda',
  files('arithmetic.cpp', 'driver.cpp', 'graphs.cpp', 'launch.cpp', 'program.cpp', 'texture.cpp'),
  include_directories: '../../../runtime',
  cpp_args: ['-frounding-math', '-fno-semantic-interposition'],
  override_options: unity,
  soversion: 1,
  build_by_default: false,
)

# An unknown default is an error, so nothing passes without the emulator.
on_emulated_gpu = [
  'LD_LIBRARY_PATH=' + meson.current_build_dir(),
  'CPPAMP_DEFAULT_ACCELERATOR=cuda:0',
]

# Each makes small launches take other code.
forced_gpu_versions = fs.read('versions.txt').split()

# These wait for a later block, or take long to interpret.
too_much_for_emulator = [
  '--run_test=!waits/tiles_meet_at_a_barrier_of_their_own,an_untiled_launch_waits_for_its_last_thread',
  '--run_test=!fast_paths/a_large_output_*',
  '--run_test=!axes/a_loop_outgrows_the_panel',
]
