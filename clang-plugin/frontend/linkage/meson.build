front_end_sources += files('host_variables.cpp', 'offered_functions.cpp')
