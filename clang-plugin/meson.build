# Code that needs LLVM alone is a library of its own, so that the IR tests can run single passes.
lowering_sources = files(
  'embedding.cpp',
  'linking/joined_code.cpp',
  'linking/portable_code.cpp',
  'lowering/argument_block.cpp',
  'lowering/barriers.cpp',
  'lowering/control_flow.cpp',
  'lowering/flatten.cpp',
  'lowering/hidden_arguments.cpp',
  'lowering/launch_shape.cpp',
  'lowering/llvm_passes.cpp',
  'lowering/math_functions.cpp',
  'lowering/shape.cpp',
  'lowering/shape_analysis.cpp',
  'lowering/thread_stops.cpp',
  'lowering/tile_memory.cpp',
  'lowering/tile_segment.cpp',
  'lowering/wavefronts.cpp',
  'pipeline.cpp',
  'targets/cpu/barrier_split.cpp',
  'targets/cpu/block_schedule.cpp',
  'targets/cpu/compile.cpp',
  'targets/cpu/instruction_set.cpp',
  'targets/cpu/mask_promotion.cpp',
  'targets/cpu/row_bounds.cpp',
  'targets/cpu/scratch_memory.cpp',
  'targets/cpu/thread_function.cpp',
  'targets/cpu/thread_loops.cpp',
  'targets/cpu/vector_math.cpp',
  'targets/cpu/vector_width.cpp',
  'targets/cpu/wide_builder.cpp',
  'targets/cpu/widen.cpp',
  'targets/cpu/widen_instruction.cpp',
  'targets/cpu/widen_memory.cpp',
  'targets/nvptx/compile.cpp',
  'targets/nvptx/divergent_barriers.cpp',
  'targets/nvptx/entry.cpp',
  'targets/nvptx/libdevice.cpp',
  'targets/nvptx/memory.cpp',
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
  'special_members.cpp',
)
subdir('checks')
subdir('syntax')
subdir('linking')
subdir('unmarked')

lowering_interface = [include_directories('.'), runtime_interface]

lowering = static_library(
  'hcamp-lowering',
  lowering_sources,
  include_directories: lowering_interface,
  dependencies: llvm,
  gnu_symbol_visibility: 'inlineshidden',
  override_options: unity + 'cpp_eh=none',
)

plugin = shared_module(
  'hcamp-plugin',
  front_end_sources,
  name_prefix: '',
  include_directories: lowering_interface,
  link_with: lowering,
  dependencies: [llvm, clang],
  override_options: unity + 'cpp_eh=none',
)
