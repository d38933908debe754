runtime_sources += files('byte_map.cpp', 'region.cpp')
