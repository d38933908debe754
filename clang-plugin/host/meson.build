lowering_sources += files(
  'host_passes.cpp',
  'library_marks.cpp',
  'paired_handles.cpp',
  'quiet_code.cpp',
  'steady_values.cpp',
  'view_loop_plan.cpp',
  'view_loops.cpp',
)
