runtime_sources += files('exit.cpp', 'fork.cpp', 'interruption.cpp', 'locked_heap.cpp')
