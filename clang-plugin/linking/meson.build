front_end_sources += files('function_pointers.cpp', 'host_variables.cpp', 'offered_functions.cpp')
