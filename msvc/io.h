/// \file
/// Microsoft's names for POSIX's functions on files.
#pragma once
#pragma hcamp_ignore_user_macros

#include <fcntl.h>
#include <unistd.h>

#define _O_TEXT 0x4000
#define _O_BINARY 0x8000
#define _O_U16TEXT 0x20000
#define _O_U8TEXT 0x40000

inline int _access(const char* path, int mode) {
  return ::access(hcamp::msvc::native_path("", path).c_str(), mode);
}
inline int _isatty(int file) { return ::isatty(file); }

/// Every stream takes bytes and wide text alike, so only the standard input has a mode to set.
inline int _setmode(int file, int mode) {
  if (file == STDIN_FILENO)
    __hcamp_set_input_mode(mode != _O_BINARY ? 1 : 0);
  return _O_BINARY;
}
