runtime_sources += files('debug_launch.cpp', 'debugger.cpp', 'fibre.cpp', 'team.cpp')
