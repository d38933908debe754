/// \file
/// printf for hc kernels.
#pragma once
#pragma hcamp_ignore_user_macros

#include "hc.hpp"
#include "hc_am.hpp"

#include <hcamp/core/detail/kernel_output.h>

// Programs use these without including them, as the original header allowed.
#include <atomic>
#include <iostream>

#define HC_FEATURE_PRINTF (1)

namespace hc {

enum PrintfError {
  PRINTF_SUCCESS = 0,
  PRINTF_BUFFER_OVERFLOW = 1,
  PRINTF_STRING_BUFFER_OVERFLOW = 2,
  PRINTF_UNKNOWN_ERROR = 3,
  PRINTF_BUFFER_NULLPTR = 4
};

/// The start of a buffer that holds messages until the program asks for them.
struct PrintfPacket : hcamp_log {};

/// A buffer for kernels on the default accelerator. A message takes an element for its format,
/// one for each argument and one more. Gives null if there is not enough memory.
inline PrintfPacket* createPrintfBuffer(unsigned elements) {
  constexpr std::size_t element_bytes = 2 * sizeof(hcamp_log_item);
  accelerator device;
  PrintfPacket* const buffer =
      am_alloc(sizeof(PrintfPacket) + elements * element_bytes, device, amHostPinned);
  if (buffer != nullptr) {
    *buffer = PrintfPacket();
    buffer->capacity = elements * element_bytes;
  }
  return buffer;
}

/// Prints the buffer's messages and empties it. Wait for the kernels that use it first.
inline void processPrintfBuffer(PrintfPacket* buffer) {
  if (buffer != nullptr)
    hcamp_log_print(buffer);
}

inline void deletePrintfBuffer(PrintfPacket*& buffer) {
  am_free(buffer);
  buffer = nullptr;
}

template <class... Arguments>
HCAMP_CPU_AMP PrintfError printf(PrintfPacket* buffer, const char* format, Arguments... arguments) {
  if (buffer == nullptr)
    return PRINTF_BUFFER_NULLPTR;
  return hcamp::detail::write_message(buffer, HCAMP_LOG_OUTPUT_FORMAT, format, arguments...)
             ? PRINTF_SUCCESS
             : PRINTF_BUFFER_OVERFLOW;
}

} // namespace hc

namespace hcamp {
namespace detail {

// Static, because two files may differ in the macro.
template <class... Arguments>
HCAMP_AMP static bool print(__attribute__((unused)) const char* format,
                            __attribute__((unused)) Arguments... arguments) {
#ifdef HCC_ENABLE_ACCELERATOR_PRINTF
  return write_message(__hcamp_log(), HCAMP_LOG_OUTPUT_FORMAT, format, arguments...);
#else
  return true;
#endif
}

template <class... Arguments>
HCAMP_CPU static bool print(const char* format, Arguments... arguments) {
  return std::printf(format, arguments...) >= 0;
}

} // namespace detail
} // namespace hcamp

namespace hc {

/// In a kernel, prints to standard output when the host next waits for the kernel, but only if
/// HCC_ENABLE_ACCELERATOR_PRINTF is defined. On the host it always prints, at once.
template <class... Arguments>
HCAMP_CPU_AMP static PrintfError printf(const char* format, Arguments... arguments) {
  return hcamp::detail::print(format, arguments...) ? PRINTF_SUCCESS : PRINTF_BUFFER_OVERFLOW;
}

} // namespace hc
