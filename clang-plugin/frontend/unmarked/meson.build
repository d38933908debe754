front_end_sources += files('host_calls.cpp', 'lending.cpp', 'single_marks.cpp')
