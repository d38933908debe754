runtime_sources += files('cores.cpp', 'cpu_quota.cpp', 'settings.cpp', 'threads.cpp')
