/// \file
/// Kernels' own versions of the C functions that the standard library's templates call.
#pragma once

#include <hcamp/core/detail/restrictions.h>

#include <cstddef>

namespace hcamp {
namespace detail {
namespace c_library {

// Each has the symbol of the C function, and so takes its place in a kernel.

#define HCAMP_C_FUNCTION(result, name, ...)                                                        \
  HCAMP_AMP inline result name(__VA_ARGS__) __asm__(#name);                                        \
  HCAMP_AMP inline result name(__VA_ARGS__)

HCAMP_C_FUNCTION(int, memcmp, const unsigned char* left, const unsigned char* right,
                 std::size_t bytes) {
  for (std::size_t i = 0; i < bytes; ++i)
    if (left[i] != right[i])
      return left[i] - right[i];
  return 0;
}

HCAMP_C_FUNCTION(const void*, memchr, const unsigned char* data, int value, std::size_t bytes) {
  for (std::size_t i = 0; i < bytes; ++i)
    if (data[i] == static_cast<unsigned char>(value))
      return data + i;
  return nullptr;
}

HCAMP_C_FUNCTION(std::size_t, strlen, const char* text) {
  std::size_t length = 0;
  while (text[length] != '\0')
    ++length;
  return length;
}

HCAMP_C_FUNCTION(int, strcmp, const unsigned char* left, const unsigned char* right) {
  std::size_t i = 0;
  while (left[i] != 0 && left[i] == right[i])
    ++i;
  return left[i] - right[i];
}

// What _FORTIFY_SOURCE calls. The kernel's own range checks take the place of its test.

HCAMP_C_FUNCTION(void*, __memcpy_chk, void* to, const void* from, std::size_t bytes, std::size_t) {
  return __builtin_memcpy(to, from, bytes);
}
HCAMP_C_FUNCTION(void*, __memmove_chk, void* to, const void* from, std::size_t bytes, std::size_t) {
  return __builtin_memmove(to, from, bytes);
}
HCAMP_C_FUNCTION(void*, __memset_chk, void* to, int value, std::size_t bytes, std::size_t) {
  return __builtin_memset(to, value, bytes);
}

HCAMP_C_FUNCTION(float, cabsf, __complex__ float z) {
  return __builtin_hypotf(__real__ z, __imag__ z);
}
HCAMP_C_FUNCTION(double, cabs, __complex__ double z) {
  return __builtin_hypot(__real__ z, __imag__ z);
}
HCAMP_C_FUNCTION(float, cargf, __complex__ float z) {
  return __builtin_atan2f(__imag__ z, __real__ z);
}
HCAMP_C_FUNCTION(double, carg, __complex__ double z) {
  return __builtin_atan2(__imag__ z, __real__ z);
}

#undef HCAMP_C_FUNCTION

} // namespace c_library
} // namespace detail
} // namespace hcamp
