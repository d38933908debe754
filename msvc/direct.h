/// \file
/// Microsoft's names for POSIX's functions on folders.
#pragma once
#pragma hcamp_ignore_user_macros

#include <sys/stat.h>
#include <unistd.h>

inline char* _getcwd(char* path, int size) { return ::getcwd(path, size); }
inline int _chdir(const char* path) { return ::chdir(hcamp::msvc::native_path("", path).c_str()); }
inline int _mkdir(const char* path) {
  return ::mkdir(hcamp::msvc::native_path("", path).c_str(), 0777);
}
