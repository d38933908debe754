/// \file
/// Microsoft's additions to the printf functions. The wide ones of c_library.h get overloads that
/// take string objects, or an array with no capacity.
#pragma once

#include "c_library.h"
#include "c_strings.h"
#include "printing.h"

namespace hcamp {
namespace msvc {

/// Cuts the text after `limit` letters, or with _TRUNCATE where the buffer ends.
template <class Char, class... Arguments>
int print_at_most(const char* function, Char* target, std::size_t capacity, std::size_t limit,
                  const Char* format, Arguments... arguments) {
  return print_to(limit < capacity || limit == _TRUNCATE ? nullptr : function, target,
                  limit < capacity ? limit + 1 : capacity, format, arguments...);
}

} // namespace msvc
} // namespace hcamp

// The `v` forms are templates too, and are handed a program's va_list as their one argument.
#define HCAMP_PRINT_FUNCTIONS(to_output, to_file, Char)                                            \
  template <class... Arguments> int to_output(const Char* format, Arguments... arguments) {        \
    return hcamp::msvc::print(stdout, format, arguments...);                                       \
  }                                                                                                \
  template <class... Arguments>                                                                    \
  int to_file(std::FILE* file, const Char* format, Arguments... arguments) {                       \
    return hcamp::msvc::print(file, format, arguments...);                                         \
  }
#define HCAMP_BUFFER_FUNCTION(name, Char, checked_name)                                            \
  template <class... Arguments>                                                                    \
  int name(Char* target, std::size_t capacity, const Char* format, Arguments... arguments) {       \
    return hcamp::msvc::print_to(checked_name, target, capacity, format, arguments...);            \
  }                                                                                                \
  template <std::size_t N, class... Arguments>                                                     \
  int name(Char(&target)[N], const Char* format, Arguments... arguments) {                         \
    return hcamp::msvc::print_to<Char>(checked_name, target, N, format, arguments...);             \
  }
#define HCAMP_LIMITED_FUNCTION(name, Char)                                                         \
  template <class... Arguments>                                                                    \
  int name(Char* target, std::size_t capacity, std::size_t limit, const Char* format,              \
           Arguments... arguments) {                                                               \
    return hcamp::msvc::print_at_most(#name, target, capacity, limit, format, arguments...);       \
  }                                                                                                \
  template <std::size_t N, class... Arguments>                                                     \
  int name(Char(&target)[N], std::size_t limit, const Char* format, Arguments... arguments) {      \
    return hcamp::msvc::print_at_most<Char>(#name, target, N, limit, format, arguments...);        \
  }
#define HCAMP_LENGTH_FUNCTION(name, Char)                                                          \
  template <class... Arguments> int name(const Char* format, Arguments... arguments) {             \
    return hcamp::msvc::length_of(format, arguments...);                                           \
  }

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HCAMP_PRINTF_FAMILY(v)                                                                     \
  HCAMP_PRINT_FUNCTIONS(v##printf_s, v##fprintf_s, char)                                           \
  HCAMP_PRINT_FUNCTIONS(v##wprintf_s, v##fwprintf_s, wchar_t)                                      \
  HCAMP_BUFFER_FUNCTION(v##sprintf_s, char, #v "sprintf_s")                                        \
  HCAMP_BUFFER_FUNCTION(v##swprintf_s, wchar_t, #v "swprintf_s")                                   \
  HCAMP_BUFFER_FUNCTION(_##v##snprintf, char, nullptr)                                             \
  HCAMP_BUFFER_FUNCTION(_##v##snwprintf, wchar_t, nullptr)                                         \
  HCAMP_LIMITED_FUNCTION(_##v##snprintf_s, char)                                                   \
  HCAMP_LIMITED_FUNCTION(_##v##snwprintf_s, wchar_t)                                               \
  HCAMP_LENGTH_FUNCTION(_##v##scprintf, char)                                                      \
  HCAMP_LENGTH_FUNCTION(_##v##scwprintf, wchar_t)                                                  \
  namespace __msvc {                                                                               \
  HCAMP_PRINT_FUNCTIONS(__msvc_##v##wprintf, __msvc_##v##fwprintf, wchar_t)                        \
  HCAMP_BUFFER_FUNCTION(__msvc_##v##swprintf, wchar_t, nullptr)                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)
HCAMP_PRINTF_FAMILY()
HCAMP_PRINTF_FAMILY(v)
HCAMP_LIMITED_FUNCTION(vsnprintf_s, char)

#undef HCAMP_BUFFER_FUNCTION
#undef HCAMP_LENGTH_FUNCTION
#undef HCAMP_LIMITED_FUNCTION
#undef HCAMP_PRINTF_FAMILY
#undef HCAMP_PRINT_FUNCTIONS
