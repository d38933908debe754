/// \file
/// Text mode for a FILE that is both read and written, which a translated copy cannot serve.
#pragma once

#include <cstdio>

namespace __msvc {

/// A stream that owns `file`, reads its "\r\n" as "\n" and writes "\n" as "\r\n". Null on failure.
std::FILE* open_translated(std::FILE* file, const char* mode);

} // namespace __msvc
