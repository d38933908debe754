/// \file
/// Microsoft's additions to string.h and wchar.h.
#pragma once

#include "c_runtime.h"

#include <cstring>
#include <cwchar>
#include <string>

#include <strings.h>

#define _TRUNCATE (static_cast<std::size_t>(-1))
#define STRUNCATE 80

namespace hcamp {
namespace msvc {

/// Writes at most `limit` letters and a terminator from `start` on.
template <class Char>
errno_t put_text(Char* target, std::size_t capacity, std::size_t start, const Char* source,
                 std::size_t limit, const char* function) {
  std::size_t length = 0;
  while (length < limit && source[length] != 0)
    ++length;
  const bool fits = start + length < capacity;
  require_room(fits || (limit == _TRUNCATE && start < capacity), function);
  length = fits ? length : capacity - start - 1;
  std::char_traits<Char>::move(target + start, source, length);
  target[start + length] = 0;
  return fits ? 0 : STRUNCATE;
}

} // namespace msvc
} // namespace hcamp

// Each function takes a pointer and its capacity, or an array.
#define HCAMP_COPY_FUNCTIONS(whole, part, Char, start)                                             \
  inline errno_t part(Char* target, std::size_t capacity, const Char* source, std::size_t limit) { \
    return hcamp::msvc::put_text(target, capacity, start, source, limit, #part);                   \
  }                                                                                                \
  inline errno_t whole(Char* target, std::size_t capacity, const Char* source) {                   \
    return hcamp::msvc::put_text(target, capacity, start, source, capacity, #whole);               \
  }                                                                                                \
  template <std::size_t N> errno_t part(Char(&target)[N], const Char* source, std::size_t limit) { \
    return part(target, N, source, limit);                                                         \
  }                                                                                                \
  template <std::size_t N> errno_t whole(Char(&target)[N], const Char* source) {                   \
    return whole(target, N, source);                                                               \
  }
HCAMP_COPY_FUNCTIONS(strcpy_s, strncpy_s, char, 0)
HCAMP_COPY_FUNCTIONS(strcat_s, strncat_s, char, std::strlen(target))
HCAMP_COPY_FUNCTIONS(wcscpy_s, wcsncpy_s, wchar_t, 0)
HCAMP_COPY_FUNCTIONS(wcscat_s, wcsncat_s, wchar_t, std::wcslen(target))
#undef HCAMP_COPY_FUNCTIONS

inline errno_t memcpy_s(void* target, std::size_t capacity, const void* source, std::size_t size) {
  hcamp::msvc::require_room(size <= capacity, "memcpy_s");
  std::memcpy(target, source, size);
  return 0;
}
inline errno_t memmove_s(void* target, std::size_t capacity, const void* source, std::size_t size) {
  hcamp::msvc::require_room(size <= capacity, "memmove_s");
  std::memmove(target, source, size);
  return 0;
}

inline char* strtok_s(char* text, const char* separators, char** state) {
  return ::strtok_r(text, separators, state);
}
inline wchar_t* wcstok_s(wchar_t* text, const wchar_t* separators, wchar_t** state) {
  return std::wcstok(text, separators, state);
}

inline int _stricmp(const char* a, const char* b) { return ::strcasecmp(a, b); }
inline int _wcsicmp(const wchar_t* a, const wchar_t* b) { return ::wcscasecmp(a, b); }
inline int _strnicmp(const char* a, const char* b, std::size_t limit) {
  return ::strncasecmp(a, b, limit);
}
inline int _wcsnicmp(const wchar_t* a, const wchar_t* b, std::size_t limit) {
  return ::wcsncasecmp(a, b, limit);
}

inline int stricmp(const char* a, const char* b) { return _stricmp(a, b); }
inline int _strcmpi(const char* a, const char* b) { return _stricmp(a, b); }
inline int strnicmp(const char* a, const char* b, std::size_t limit) {
  return _strnicmp(a, b, limit);
}
inline std::size_t strnlen_s(const char* text, std::size_t limit) {
  return text != nullptr ? ::strnlen(text, limit) : 0;
}
inline errno_t strerror_s(char* text, std::size_t capacity, int error) {
  strncpy_s(text, capacity, std::strerror(error), _TRUNCATE);
  return 0;
}

inline errno_t _dupenv_s(char** copy, std::size_t* size, const char* name) {
  const char* const value = std::getenv(name);
  *copy = value != nullptr ? ::strdup(value) : nullptr;
  if (size != nullptr)
    *size = value != nullptr ? std::strlen(value) + 1 : 0;
  return 0;
}

inline wchar_t* _wcsdup(const wchar_t* text) { return ::wcsdup(text); }
inline char* _strdup(const char* text) { return ::strdup(text); }
inline long long _atoi64(const char* text) { return std::atoll(text); }
inline int _wtoi(const wchar_t* text) { return static_cast<int>(std::wcstol(text, nullptr, 10)); }
inline double _wtof(const wchar_t* text) { return std::wcstod(text, nullptr); }
