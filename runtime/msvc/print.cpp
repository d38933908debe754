#include "forwarding.h"

#include "../../msvc/detail/c_library.h"
#include "../../msvc/detail/printing.h"

#include <cstdio>

namespace __msvc {

using hcamp::msvc::native_format;

int __msvc_vfprintf(std::FILE* file, const char* format, std::va_list arguments) {
  return std::vfprintf(file, native_format(format).c_str(), __msvc_va_list(arguments));
}

int __msvc_vprintf(const char* format, std::va_list arguments) {
  return __msvc_vfprintf(stdout, format, arguments);
}

int __msvc_vsprintf(char* target, const char* format, std::va_list arguments) {
  return std::vsprintf(target, native_format(format).c_str(), __msvc_va_list(arguments));
}

int __msvc_vsnprintf(char* target, std::size_t capacity, const char* format,
                     std::va_list arguments) {
  return std::vsnprintf(target, capacity, native_format(format).c_str(), __msvc_va_list(arguments));
}

int __msvc_vfwprintf(std::FILE* file, const wchar_t* format, std::va_list arguments) {
  return hcamp::msvc::print(file, format, arguments);
}

int __msvc_vwprintf(const wchar_t* format, std::va_list arguments) {
  return __msvc_vfwprintf(stdout, format, arguments);
}

int __msvc_vswprintf(wchar_t* target, std::size_t capacity, const wchar_t* format,
                     std::va_list arguments) {
  return hcamp::msvc::print_to(nullptr, target, capacity, format, arguments);
}

int __msvc_printf(const char* format, ...) { HCAMP_FORWARD_TO(__msvc_vprintf, format); }

int __msvc_fprintf(std::FILE* file, const char* format, ...) {
  HCAMP_FORWARD_TO(__msvc_vfprintf, file, format);
}

int __msvc_sprintf(char* target, const char* format, ...) {
  HCAMP_FORWARD_TO(__msvc_vsprintf, target, format);
}

int __msvc_snprintf(char* target, std::size_t capacity, const char* format, ...) {
  HCAMP_FORWARD_TO(__msvc_vsnprintf, target, capacity, format);
}

int __msvc_wprintf(const wchar_t* format, ...) { HCAMP_FORWARD_TO(__msvc_vwprintf, format); }

int __msvc_fwprintf(std::FILE* file, const wchar_t* format, ...) {
  HCAMP_FORWARD_TO(__msvc_vfwprintf, file, format);
}

int __msvc_swprintf(wchar_t* target, std::size_t capacity, const wchar_t* format, ...) {
  HCAMP_FORWARD_TO(__msvc_vswprintf, target, capacity, format);
}

} // namespace __msvc
