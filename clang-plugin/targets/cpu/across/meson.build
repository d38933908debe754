cpu_sources += files('active_threads.cpp', 'interleaving.cpp', 'stretches.cpp', 'tile_groups.cpp')
