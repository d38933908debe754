#include "../../msvc/detail/c_library.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cwchar>
#include <utility>

namespace __msvc {
namespace {

int saturated(long long number) {
  if (!std::in_range<int>(number))
    errno = ERANGE;
  return static_cast<int>(std::clamp<long long>(number, INT_MIN, INT_MAX));
}

/// A minus sign negates any number that fits.
unsigned saturated_unsigned(long long number) {
  if (number >= -static_cast<long long>(UINT_MAX) && number <= UINT_MAX)
    return static_cast<unsigned>(number);
  errno = ERANGE;
  return UINT_MAX;
}

} // namespace

int __msvc_atol(const char* text) { return __msvc_strtol(text, nullptr, 10); }

int __msvc_strtol(const char* text, char** end, int base) {
  return saturated(std::strtoll(text, end, base));
}

unsigned __msvc_strtoul(const char* text, char** end, int base) {
  return saturated_unsigned(std::strtoll(text, end, base));
}

int __msvc_wcstol(const wchar_t* text, wchar_t** end, int base) {
  return saturated(std::wcstoll(text, end, base));
}

unsigned __msvc_wcstoul(const wchar_t* text, wchar_t** end, int base) {
  return saturated_unsigned(std::wcstoll(text, end, base));
}

int __msvc_ftell(std::FILE* file) {
  const long position = std::ftell(file);
  if (std::in_range<int>(position))
    return static_cast<int>(position);
  errno = EINVAL;
  return -1;
}

} // namespace __msvc
