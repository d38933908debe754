# Whole programs. The first line of each says what must happen, and the second gives the flags.
programs = [
  'am_alloc_vector_add_round_trip',
  'array_captured_by_value',
  'array_view_captured_by_reference',
  'arrays_moved_in_growing_vector',
  'copy_into_view_without_source',
  'every_accelerator_in_both_directions',
  'gpu_fault_names_the_kernel',
  'host_threads_launch_together',
  'last_view_writes_back_on_destruction',
  'launches_before_and_after_main',
  'long_extent_in_any_dimension',
  'many_arguments_then_few',
  'overlapping_sections_alias',
  'padded_tiles_cover_ragged_matrix',
  'precise_math_with_pointer_results',
  'refresh_after_direct_host_write',
  'static_objects_destroyed_at_exit',
  'struct_with_array_member_captured',
  'textbook_program_builds_as_typed',
  'then_callback_sees_finished_copy',
  'this_captured_through_member',
  'tile_reduction_with_barrier_in_loop',
  'unknown_default_accelerator',
]

expect_error = find_program('expect-error')
foreach name : programs
  source = files(name + '.cpp')
  header = fs.read(name + '.cpp').split('\n')
  flags = header[1].replace('// flags:', '').split()
  if header[0].startswith('// expect: error')
    words = header[0].replace('// expect: error', '').split()
    test(name, expect_error, args: [source, words, '--', hcc, flags], depends: toolchain)
    continue
  endif
  program = custom_target(
    input: source,
    output: name,
    depfile: name + '.d',
    command: [hcc_for_tests, flags, hcc_step],
    depends: toolchain,
  )
  default_programs += program
  foreach path : header[0].endswith('on a GPU') ? gpus : gpus + ['simd', 'ref']
    test(
      '@0@ on @1@'.format(name, path.replace(':', ' ')),
      run,
      args: ['CPPAMP_DEFAULT_ACCELERATOR=' + path, program],
      timeout: test_timeout,
    )
  endforeach
endforeach
