# Code that needs LLVM alone is a library of its own, so that the IR tests can run single passes.
lowering_sources = files(
  'embedding.cpp',
  'linking/joined_code.cpp',
  'linking/portable_code.cpp',
  'lowering/argument_block.cpp',
  'lowering/atomic_orders.cpp',
  'lowering/barriers.cpp',
  'lowering/block_pieces.cpp',
  'lowering/control_flow.cpp',
  'lowering/division.cpp',
  'lowering/flatten.cpp',
  'lowering/hidden_arguments.cpp',
  'lowering/isolation.cpp',
  'lowering/launch_shape.cpp',
  'lowering/llvm_passes.cpp',
  'lowering/lockstep_fences.cpp',
  'lowering/math_functions.cpp',
  'lowering/remarks.cpp',
  'lowering/polling.cpp',
  'lowering/shape.cpp',
  'lowering/shape_analysis.cpp',
  'lowering/shared_accesses.cpp',
  'lowering/thread_stops.cpp',
  'lowering/tile_memory.cpp',
  'lowering/tile_segment.cpp',
  'lowering/wavefronts.cpp',
  'pipeline.cpp',
)

front_end_sources = files(
  'diagnostics.cpp',
  'host_pass.cpp',
  'kernel_codegen.cpp',
  'kernel_pass.cpp',
  'launch_site.cpp',
  'message_log.cpp',
  'overloads.cpp',
  'plugin.cpp',
  'remark_relay.cpp',
  'special_members.cpp',
  'written_tiles.cpp',
)
subdir('checks')
subdir('msvc')
subdir('syntax')
subdir('targets/amdgpu')
subdir('linking')
subdir('unmarked')

lowering_interface = [include_directories('.'), runtime_interface]
subdir('targets/cpu')
subdir('checker')
subdir('ordering')
subdir('ranges')
subdir('targets/nvptx')

lowering = static_library(
  'hcamp-lowering',
  lowering_sources,
  include_directories: lowering_interface,
  link_with: [checker, cpu_target, ordering, range_checks],
  dependencies: llvm,
  gnu_symbol_visibility: 'inlineshidden',
  override_options: unity + 'cpp_eh=none',
)

plugin = shared_module(
  'hcamp-plugin',
  front_end_sources,
  name_prefix: '',
  include_directories: lowering_interface,
  link_with: [lowering, visual_cpp],
  dependencies: [llvm, clang],
  override_options: unity + 'cpp_eh=none',
)
