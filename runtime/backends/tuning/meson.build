runtime_sources += files('heat.cpp', 'race.cpp', 'tuner.cpp')
