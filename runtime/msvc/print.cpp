#include "argument_list.h"

#include "../../msvc/detail/c_library.h"
#include "../../msvc/detail/formats.h"

#include <cstdio>

namespace __hcamp_c_library {

using hcamp::msvc::native_format;

int __hcamp_vfprintf(std::FILE* file, const char* format, std::va_list arguments) {
  return std::vfprintf(file, native_format(format).c_str(), own_list(arguments).rest);
}

int __hcamp_vprintf(const char* format, std::va_list arguments) {
  return __hcamp_vfprintf(stdout, format, arguments);
}

int __hcamp_vsprintf(char* target, const char* format, std::va_list arguments) {
  return std::vsprintf(target, native_format(format).c_str(), own_list(arguments).rest);
}

int __hcamp_vsnprintf(char* target, std::size_t capacity, const char* format,
                      std::va_list arguments) {
  return std::vsnprintf(target, capacity, native_format(format).c_str(), own_list(arguments).rest);
}

int __hcamp_printf(const char* format, ...) { HCAMP_FORWARD_TO(__hcamp_vprintf, format); }

int __hcamp_fprintf(std::FILE* file, const char* format, ...) {
  HCAMP_FORWARD_TO(__hcamp_vfprintf, file, format);
}

int __hcamp_sprintf(char* target, const char* format, ...) {
  HCAMP_FORWARD_TO(__hcamp_vsprintf, target, format);
}

int __hcamp_snprintf(char* target, std::size_t capacity, const char* format, ...) {
  HCAMP_FORWARD_TO(__hcamp_vsnprintf, target, capacity, format);
}

} // namespace __hcamp_c_library
