front_end_sources += files('overloads.cpp', 'special_members.cpp')
