runtime_sources += files('cores.cpp', 'cpu_quota.cpp', 'error.cpp', 'settings.cpp', 'threads.cpp')
