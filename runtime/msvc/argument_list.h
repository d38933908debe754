/// \file
/// Walks a variadic function's arguments as Windows did, where a va_list is passed by value.
#pragma once

#include <cstdarg>

namespace __hcamp_c_library {

struct own_list {
  explicit own_list(std::va_list source) { va_copy(rest, source); }
  own_list(const own_list&) = delete;
  own_list& operator=(const own_list&) = delete;
  ~own_list() { va_end(rest); }

  std::va_list rest;
};

} // namespace __hcamp_c_library

/// The body of a variadic function that hands all its arguments to the one that takes a va_list.
#define HCAMP_FORWARD_TO(function, ...)                                                            \
  std::va_list arguments;                                                                          \
  va_start(arguments, format);                                                                     \
  const int result = function(__VA_ARGS__, arguments);                                             \
  va_end(arguments);                                                                               \
  return result
