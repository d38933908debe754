/// \file
/// What Microsoft's printf functions do. Both libhcamp and the programs use this.
#pragma once

#include "argument_list.h"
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
inline bool format_list_into(std::string& text, const char* format, std::va_list arguments) {
  char* memory = nullptr;
  const int length = ::vasprintf(&memory, format, arguments);
  if (length >= 0) {
    text.assign(memory, length);
    std::free(memory);
  }
  return length >= 0;
}

inline bool format_list_into(std::wstring& text, const wchar_t* format, std::va_list arguments) {
  wchar_t* memory = nullptr;
  std::size_t length = 0;
  std::FILE* const stream = ::open_wmemstream(&memory, &length);
  if (stream == nullptr)
    return false;
  const bool succeeded = std::vfwprintf(stream, format, arguments) >= 0;
  std::fclose(stream);
  text.assign(memory, length);
  std::free(memory);
  return succeeded;
}

template <class Char> bool format_into(std::basic_string<Char>& text, const Char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  const bool succeeded = format_list_into(text, format, arguments);
  va_end(arguments);
  return succeeded;
}

/// For the `v` forms, which leave the list as it was.
template <class Char>
bool format_into(std::basic_string<Char>& text, const Char* format,
                 const __msvc_va_list& arguments) {
  return format_list_into(text, format, __msvc_va_list(arguments));
}

/// Visual C++ let a string object stand for its text, which lay at the object's start.
template <class T> T as_argument(const T& value) { return value; }
template <class Char> const Char* as_argument(const std::basic_string<Char>& text) {
  return text.c_str();
}

/// It would pass for a list of arguments.
inline const void* as_argument(std::nullptr_t) { return nullptr; }

template <class Char, class... Arguments>
int print(std::FILE* file, const Char* format, Arguments... arguments) {
  std::basic_string<Char> text;
  if (!format_into(text, native_format(format).c_str(), as_argument(arguments)...))
    return -1;
  const std::string bytes = narrow(text);
  const bool is_written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  return is_written ? static_cast<int>(text.size()) : -1;
}

template <class Char, class... Arguments>
int length_of(const Char* format, Arguments... arguments) {
  std::basic_string<Char> text;
  const bool succeeded =
      format_into(text, native_format(format).c_str(), as_argument(arguments)...);
  return succeeded ? static_cast<int>(text.size()) : -1;
}

/// Gives -1 if the text was cut, which only a null `function` allows.
template <class Char, class... Arguments>
int print_to(const char* function, Char* target, std::size_t capacity, const Char* format,
             Arguments... arguments) {
  if (capacity == 0)
    return function == nullptr && target == nullptr ? length_of(format, arguments...) : -1;
  std::basic_string<Char> text;
  if (!format_into(text, native_format(format).c_str(), as_argument(arguments)...))
    return -1;
  require_room(function == nullptr || text.size() < capacity, function);
  target[text.copy(target, capacity - 1)] = 0;
  return text.size() < capacity ? static_cast<int>(text.size()) : -1;
}

} // namespace msvc
} // namespace hcamp
