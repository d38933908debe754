runtime_sources += files(
  'chrome_file.cpp',
  'output_file.cpp',
  'purpose.cpp',
  'recorder.cpp',
  'summary.cpp',
  'waste.cpp',
)
