front_end_sources += files('attachments.cpp', 'fit.cpp', 'header_tokens.cpp', 'outline.cpp')
