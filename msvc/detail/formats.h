/// \file
/// Visual C++'s formats for printf and scanf. Both the plugin and its programs use this.
#pragma once

#include <cstring>
#include <string>

namespace hcamp {
namespace msvc {

/// The same format for glibc. Visual C++ has the sizes I, I32, I64 and w, and in its wide functions
/// `%s` and `%c` are wide while `%S` and `%C` are narrow. Its `%ld` has 32 bits.
template <class Char> std::basic_string<Char> native_format(const Char* format) {
  const auto is_one_of = [](Char letter, const char* letters) {
    return letter > 0 && letter < 127 && std::strchr(letters, letter) != nullptr;
  };
  std::basic_string<Char> result;
  while (*format != 0) {
    result += *format;
    if (*format++ != '%')
      continue;
    while (is_one_of(*format, "0123456789+-#*. "))
      result += *format++;
    if (format[0] == 'I' && format[1] == '3' && format[2] == '2') {
      format += 3;
    } else if (format[0] == 'I') {
      result.append(2, 'l');
      format += format[1] == '6' && format[2] == '4' ? 3 : 1;
    } else if (format[0] == 'l' && is_one_of(format[1], "dinouxX")) {
      ++format;
    } else if (is_one_of(format[0], "hw") && is_one_of(format[1], "sScC")) {
      result.append(format[0] == 'w' ? 1 : 0, 'l');
      result += is_one_of(format[1], "sS") ? 's' : 'c';
      format += 2;
    } else if (sizeof(Char) > 1 && is_one_of(*format, "sScC")) {
      result.append(is_one_of(*format, "sc") ? 1 : 0, 'l');
      result += is_one_of(*format++, "sS") ? 's' : 'c';
    } else if (sizeof(Char) > 1 && *format == '[') {
      result += 'l';
    } else if (*format == '%') {
      result += *format++;
    }
  }
  return result;
}

} // namespace msvc
} // namespace hcamp
