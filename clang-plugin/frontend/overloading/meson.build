front_end_sources += files(
  'marked_functors.cpp',
  'outside_functions.cpp',
  'placement_new.cpp',
  'special_members.cpp',
  'unmarked_code.cpp',
)
