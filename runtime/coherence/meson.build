runtime_sources += files('buffer.cpp', 'copy.cpp', 'replicas.cpp', 'source_memory.cpp', 'uses.cpp')
