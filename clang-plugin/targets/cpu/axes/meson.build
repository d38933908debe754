cpu_sources += files('axes.cpp', 'flat_rows.cpp', 'joined_tiles.cpp', 'spread_loop.cpp', 'swapped_axes.cpp')
