/// \file
/// Failures of code that may not throw, which the next wait reports.
#pragma once

#include "support/error.h"

namespace hcamp::detail {

/// Keeps the exception being handled, for code that may not throw.
void defer_current_error() noexcept;

/// Throws, once, the first error that was deferred. Every wait calls this.
void throw_deferred_error();

/// At exit, prints what `report` throws, since no wait came to do so.
void print_unreported(void (*report)()) noexcept;

/// Notes that the program has been told of a lost device or dead queue. The destructors that then
/// meet the same failure stay quiet, so that waits on healthy accelerators do not repeat it.
void note_reported(const error& failure) noexcept;

template <typename Action> void deferring_errors(Action&& action) noexcept {
  try {
    action();
  } catch (...) {
    defer_current_error();
  }
}

} // namespace hcamp::detail
