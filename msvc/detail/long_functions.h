/// \file
/// The library's names that stand for a `long` or give one. c_library.h has those that C needs too.
#pragma once

#include "c_library.h"

#include <climits>
#include <stdexcept>
#include <string>

namespace __msvc {

using __msvc_clock_t = int;

template <class T> __attribute__((hc, cpu)) constexpr int __msvc_labs(T value) {
  return __builtin_abs(static_cast<int>(value));
}

#define HCAMP_ROUNDING_FUNCTION(name, native)                                                      \
  template <class T> __attribute__((hc, cpu)) int __msvc_##name(T value) {                         \
    return static_cast<int>(__builtin_##native(value));                                            \
  }
HCAMP_ROUNDING_FUNCTION(lround, round)
HCAMP_ROUNDING_FUNCTION(lroundf, roundf)
HCAMP_ROUNDING_FUNCTION(lrint, rint)
HCAMP_ROUNDING_FUNCTION(lrintf, rintf)
#undef HCAMP_ROUNDING_FUNCTION

} // namespace __msvc

namespace std {

#define HCAMP_TEXT_TO_LONG(Text)                                                                   \
  inline int __msvc_stol(const Text& text, size_t* used = nullptr, int base = 10) {                \
    return stoi(text, used, base);                                                                 \
  }                                                                                                \
  inline unsigned __msvc_stoul(const Text& text, size_t* used = nullptr, int base = 10) {          \
    const long long number = stoll(text, used, base);                                              \
    if (number > UINT_MAX || number < -static_cast<long long>(UINT_MAX))                           \
      throw out_of_range("stoul");                                                                 \
    return static_cast<unsigned>(number);                                                          \
  }
HCAMP_TEXT_TO_LONG(string)
HCAMP_TEXT_TO_LONG(wstring)
#undef HCAMP_TEXT_TO_LONG

} // namespace std
