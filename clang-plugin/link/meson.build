lowering_sources += files('embedding.cpp', 'joined_code.cpp', 'portable_code.cpp')
front_end_sources += files('function_pointers.cpp', 'machine_code.cpp')
