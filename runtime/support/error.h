/// \file
/// Failures inside the runtime. They become status codes at the C interface.
#pragma once

#include <hcamp/runtime.h>

#include <exception>
#include <sstream>
#include <stdexcept>
#include <string>

namespace hcamp::detail {

template <typename... Parts> std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return std::move(text).str();
}

class error : public std::runtime_error {
public:
  template <typename... Parts>
  explicit error(hcamp_status status, const Parts&... message)
      : std::runtime_error(concat(message...)), status_(status) {}

  hcamp_status status() const noexcept { return status_; }

  bool is_printed = false; ///< Standard error has been told already.

private:
  hcamp_status status_;
};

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

/// For clean-up after work whose failure is reported to those who wait for it.
template <typename Action> void ignoring_errors(Action&& action) noexcept {
  try {
    action();
  } catch (...) { // NOLINT(bugprone-empty-catch)
  }
}

/// The runtime outlives the program's static objects, so its own are never destroyed.
template <typename T> T& immortal() {
  static T& instance = *new T();
  return instance;
}

} // namespace hcamp::detail
