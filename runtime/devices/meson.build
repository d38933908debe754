runtime_sources += files(
  'backlog.cpp',
  'callbacks.cpp',
  'device.cpp',
  'device_list.cpp',
  'kernel_logs.cpp',
  'log_text.cpp',
  'milestone.cpp',
  'queue.cpp',
  'range_flags.cpp',
  'ticks.cpp',
  'timeline.cpp',
  'verdict.cpp',
)
