/// \file
/// Microsoft's printf and scanf functions.
#pragma once

#include "c_runtime.h"
#include "formats.h"
#include "utf8.h"

#include <cstdarg>
#include <cstdio>
#include <cwchar>
#include <type_traits>

namespace hcamp {
namespace msvc {

/// Each gives false if an argument's text cannot be converted.
inline bool format_into(std::string& text, const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  char* memory = nullptr;
  const int length = ::vasprintf(&memory, format, arguments);
  va_end(arguments);
  if (length >= 0) {
    text.assign(memory, length);
    std::free(memory);
  }
  return length >= 0;
}

inline bool format_into(std::wstring& text, const wchar_t* format, ...) {
  wchar_t* memory = nullptr;
  std::size_t length = 0;
  std::FILE* const stream = ::open_wmemstream(&memory, &length);
  if (stream == nullptr)
    return false;
  std::va_list arguments;
  va_start(arguments, format);
  const bool succeeded = std::vfwprintf(stream, format, arguments) >= 0;
  va_end(arguments);
  std::fclose(stream);
  text.assign(memory, length);
  std::free(memory);
  return succeeded;
}

/// Visual C++ let a string object stand for its text, which lay at the object's start.
template <class T> T as_argument(const T& value) { return value; }
template <class Char> const Char* as_argument(const std::basic_string<Char>& text) {
  return text.c_str();
}

inline std::string narrow(const std::string& text) { return text; }

template <class Char, class... Arguments>
int print(std::FILE* file, const Char* format, Arguments... arguments) {
  std::basic_string<Char> text;
  if (!format_into(text, native_format(format).c_str(), as_argument(arguments)...))
    return -1;
  const std::string bytes = narrow(text);
  const bool is_written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  return is_written ? static_cast<int>(text.size()) : -1;
}

/// Gives -1 if the text was cut, which only a null `function` allows.
template <class Char, class... Arguments>
int print_to(const char* function, Char* target, std::size_t capacity, const Char* format,
             Arguments... arguments) {
  std::basic_string<Char> text;
  if (!format_into(text, native_format(format).c_str(), as_argument(arguments)...) || capacity == 0)
    return -1;
  require_room(function == nullptr || text.size() < capacity, function);
  target[text.copy(target, capacity - 1)] = 0;
  return text.size() < capacity ? static_cast<int>(text.size()) : -1;
}

/// The `_s` forms of scanf take a capacity after each buffer. It is left out here, not enforced.
template <class... Targets> struct scan_targets {
  template <class Scan> static int pass(Scan scan, Targets... targets) { return scan(targets...); }

  template <class Scan, class T, class... Rest>
  static int pass(Scan scan, Targets... targets, T* next, Rest... rest) {
    return scan_targets<Targets..., T*>::pass(scan, targets..., next, rest...);
  }
  template <class Scan, class... Rest>
  static int pass(Scan scan, Targets... targets, std::size_t /*capacity*/, Rest... rest) {
    return pass(scan, targets..., rest...);
  }
};

struct scanner {
  std::FILE* file;
  const char* text; ///< Read if there is no file.
  std::string format;

  template <class... Targets> int operator()(Targets... targets) const {
    return file != nullptr ? std::fscanf(file, format.c_str(), targets...)
                           : std::sscanf(text, format.c_str(), targets...);
  }
};

} // namespace msvc
} // namespace hcamp

#define HCAMP_PRINT_FUNCTIONS(to_output, to_file, Char)                                            \
  template <class... Arguments> int to_output(const Char* format, Arguments... arguments) {        \
    return hcamp::msvc::print(stdout, format, arguments...);                                       \
  }                                                                                                \
  template <class... Arguments>                                                                    \
  int to_file(std::FILE* file, const Char* format, Arguments... arguments) {                       \
    return hcamp::msvc::print(file, format, arguments...);                                         \
  }
HCAMP_PRINT_FUNCTIONS(printf_s, fprintf_s, char)
HCAMP_PRINT_FUNCTIONS(wprintf_s, fwprintf_s, wchar_t)
// The plugin turns calls of wprintf, fwprintf and swprintf into those with `__hcamp_` in front.
HCAMP_PRINT_FUNCTIONS(__hcamp_wprintf, __hcamp_fwprintf, wchar_t)
#undef HCAMP_PRINT_FUNCTIONS

#define HCAMP_BUFFER_FUNCTION(name, Char, checked_name)                                            \
  template <class... Arguments>                                                                    \
  int name(Char* target, std::size_t capacity, const Char* format, Arguments... arguments) {       \
    return hcamp::msvc::print_to(checked_name, target, capacity, format, arguments...);            \
  }                                                                                                \
  template <std::size_t N, class... Arguments>                                                     \
  int name(Char(&target)[N], const Char* format, Arguments... arguments) {                         \
    return hcamp::msvc::print_to<Char>(checked_name, target, N, format, arguments...);             \
  }
HCAMP_BUFFER_FUNCTION(sprintf_s, char, "sprintf_s")
HCAMP_BUFFER_FUNCTION(swprintf_s, wchar_t, "swprintf_s")
HCAMP_BUFFER_FUNCTION(_snprintf, char, nullptr)
HCAMP_BUFFER_FUNCTION(__hcamp_swprintf, wchar_t, nullptr)
#undef HCAMP_BUFFER_FUNCTION

namespace std {
using ::__hcamp_fwprintf;
using ::__hcamp_swprintf;
using ::__hcamp_wprintf;
} // namespace std

inline int vsprintf_s(char* target, std::size_t capacity, const char* format,
                      std::va_list arguments) {
  const int length =
      std::vsnprintf(target, capacity, hcamp::msvc::native_format(format).c_str(), arguments);
  hcamp::msvc::require_room(length < 0 || static_cast<std::size_t>(length) < capacity,
                            "vsprintf_s");
  return length;
}
template <std::size_t N>
int vsprintf_s(char (&target)[N], const char* format, std::va_list arguments) {
  return vsprintf_s(target, N, format, arguments);
}

template <class... Arguments>
int fscanf_s(std::FILE* file, const char* format, Arguments... arguments) {
  using namespace hcamp::msvc;
  return scan_targets<>::pass(scanner{file, nullptr, native_format(format)}, arguments...);
}
template <class... Arguments>
int sscanf_s(const char* text, const char* format, Arguments... arguments) {
  using namespace hcamp::msvc;
  return scan_targets<>::pass(scanner{nullptr, text, native_format(format)}, arguments...);
}
template <class... Arguments> int scanf_s(const char* format, Arguments... arguments) {
  return fscanf_s(stdin, format, arguments...);
}
