runtime_sources += files('freed_blocks.cpp', 'pointer_table.cpp', 'raw_copy.cpp', 'raw_memory.cpp')
