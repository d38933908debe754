cpu_sources += files('wavefront_loop.cpp')
