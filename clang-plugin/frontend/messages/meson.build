front_end_sources += files('diagnostics.cpp', 'message_log.cpp', 'mistakes.cpp', 'remark_relay.cpp')
