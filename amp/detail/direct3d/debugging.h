/// \file
/// Output and failure from C++ AMP kernels. The host sees both when it next waits for the kernel.
#pragma once

#include <hcamp/core/detail/kernel_output.h>

namespace Concurrency {

/// Prints to standard output, as printf does.
template <class... Arguments>
HCAMP_AMP void direct3d_printf(const char* format, Arguments... arguments) {
  hcamp::detail::write_message(__hcamp_log(), HCAMP_LOG_OUTPUT_FORMAT, format, arguments...);
}

/// Prints to standard error, and makes the wait throw a runtime_exception with the first such
/// message of the launch. The thread goes on.
template <class... Arguments>
HCAMP_AMP void direct3d_errorf(const char* format, Arguments... arguments) {
  __atomic_store_n(&__hcamp_log()->has_error, 1, __ATOMIC_RELAXED);
  hcamp::detail::write_message(__hcamp_log(), HCAMP_LOG_ERROR_FORMAT, format, arguments...);
}

/// Ends the calling thread without running destructors, and makes the wait throw a
/// runtime_exception. The other threads go on, and barriers no longer wait for this one.
HCAMP_AMP __attribute__((noreturn)) void direct3d_abort() noexcept __asm__("__hcamp_abort");

} // namespace Concurrency
