front_end_sources += files('marked_functors.cpp', 'overloads.cpp', 'special_members.cpp')
