/// \file
/// Opens files by paths with backslashes or the wrong letter case.
#pragma once

#include "c_library.h"
#include "c_runtime.h"
#include "paths.h"
#include "utf8.h"

#include <cerrno>
#include <cstdio>

// These take the place of glibc's functions in the whole program, because file streams call them
// from inside the C++ library.
extern "C" {
__attribute__((weak, visibility("default"))) std::FILE* fopen(const char* path, const char* mode) {
  return __msvc_fopen(path, mode);
}
__attribute__((weak, visibility("default"))) std::FILE* fopen64(const char* path,
                                                                const char* mode) {
  return fopen(path, mode);
}
}

namespace std {
class __msvc_fstream;
} // namespace std

inline std::FILE* _wfopen(const wchar_t* path, const wchar_t* mode) {
  return fopen(hcamp::msvc::narrow(path).c_str(), hcamp::msvc::narrow(mode).c_str());
}

inline errno_t fopen_s(std::FILE** file, const char* path, const char* mode) {
  *file = fopen(path, mode);
  return *file != nullptr ? 0 : errno;
}

inline errno_t _wfopen_s(std::FILE** file, const wchar_t* path, const wchar_t* mode) {
  *file = _wfopen(path, mode);
  return *file != nullptr ? 0 : errno;
}

inline errno_t freopen_s(std::FILE** result, const char* path, const char* mode, std::FILE* file) {
  *result = __msvc_freopen(path, mode, file);
  return *result != nullptr ? 0 : errno;
}

inline int _wremove(const wchar_t* path) {
  return std::remove(hcamp::msvc::native_path("", hcamp::msvc::narrow(path)).c_str());
}

inline int _fileno(std::FILE* file) { return ::fileno(file); }
inline long long _ftelli64(std::FILE* file) { return std::ftell(file); }
inline int _fseeki64(std::FILE* file, long long offset, int origin) {
  return std::fseek(file, offset, origin);
}

inline std::size_t fread_s(void* target, std::size_t capacity, std::size_t size, std::size_t count,
                           std::FILE* file) {
  hcamp::msvc::require_room(size == 0 || count <= capacity / size, "fread_s");
  return std::fread(target, size, count, file);
}
