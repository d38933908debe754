front_end_sources += files('host_calls.cpp', 'lending.cpp', 'openmp.cpp', 'single_marks.cpp')
