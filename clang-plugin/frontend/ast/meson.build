front_end_sources += files(
  'evaluated_code.cpp',
  'excused_errors.cpp',
  'launch_site.cpp',
  'object_layout.cpp',
  'overloads.cpp',
  'parser_hook.cpp',
  'source_paths.cpp',
  'survey.cpp',
  'written_tiles.cpp',
)
