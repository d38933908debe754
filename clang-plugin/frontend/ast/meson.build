front_end_sources += files(
  'evaluated_code.cpp',
  'launch_site.cpp',
  'object_layout.cpp',
  'source_paths.cpp',
  'survey.cpp',
  'written_tiles.cpp',
)
