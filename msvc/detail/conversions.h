/// \file
/// Microsoft's functions that turn numbers into text, and narrow text into wide and back.
#pragma once

#include "c_strings.h"
#include "utf8.h"

namespace hcamp {
namespace msvc {

/// Only a decimal number gets a sign.
template <class Char>
errno_t put_integer(int value, Char* target, std::size_t capacity, int base, const char* function) {
  if (base < 2 || base > 36)
    return EINVAL;
  const bool has_sign = value < 0 && base == 10;
  std::basic_string<Char> text;
  for (unsigned rest = has_sign ? 0U - value : value; rest != 0 || text.empty(); rest /= base)
    text.insert(0, 1, "0123456789abcdefghijklmnopqrstuvwxyz"[rest % base]);
  text.insert(0, has_sign ? 1 : 0, '-');
  return put_text(target, capacity, 0, text.c_str(), text.size(), function);
}

/// The size counts the terminator. With no target, it is all that is given.
template <class Char>
errno_t put_converted(const std::basic_string<Char>& text, std::size_t* size, Char* target,
                      std::size_t capacity, std::size_t limit, const char* function) {
  const errno_t status =
      target != nullptr ? put_text(target, capacity, 0, text.c_str(), limit, function) : 0;
  if (size != nullptr)
    *size = (target != nullptr ? std::char_traits<Char>::length(target) : text.size()) + 1;
  return status;
}

} // namespace msvc
} // namespace hcamp

// Each `_s` function takes a pointer and its capacity, or an array.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HCAMP_CONVERSIONS(from_integer, from_text, Char, Other, convert)                           \
  inline errno_t from_integer##_s(int value, Char* target, std::size_t capacity, int base) {       \
    return hcamp::msvc::put_integer(value, target, capacity, base, #from_integer "_s");            \
  }                                                                                                \
  template <std::size_t N> errno_t from_integer##_s(int value, Char(&target)[N], int base) {       \
    return from_integer##_s(value, target, N, base);                                               \
  }                                                                                                \
  inline Char* from_integer(int value, Char* target, int base) {                                   \
    from_integer##_s(value, target, _TRUNCATE, base);                                              \
    return target;                                                                                 \
  }                                                                                                \
  inline errno_t from_text(std::size_t* size, Char* target, std::size_t capacity,                  \
                           const Other* text, std::size_t limit) {                                 \
    return hcamp::msvc::put_converted(hcamp::msvc::convert(text), size, target, capacity, limit,   \
                                      #from_text);                                                 \
  }                                                                                                \
  template <std::size_t N>                                                                         \
  errno_t from_text(std::size_t* size, Char(&target)[N], const Other* text, std::size_t limit) {   \
    return from_text(size, target, N, text, limit);                                                \
  }
// NOLINTEND(bugprone-macro-parentheses)
HCAMP_CONVERSIONS(_itoa, wcstombs_s, char, wchar_t, narrow)
HCAMP_CONVERSIONS(_itow, mbstowcs_s, wchar_t, char, widen)
#undef HCAMP_CONVERSIONS

/// A template, so that a program may define its own.
template <int = 0> char* itoa(int value, char* target, int base) {
  return _itoa(value, target, base);
}
