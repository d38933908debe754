/// \file
/// The body of a variadic function that hands all its arguments to the one that takes a va_list.
#pragma once

#include <cstdarg>

#define HCAMP_FORWARD_TO(function, ...)                                                            \
  std::va_list arguments;                                                                          \
  va_start(arguments, format);                                                                     \
  const int result = function(__VA_ARGS__, arguments);                                             \
  va_end(arguments);                                                                               \
  return result
