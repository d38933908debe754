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

/// For clean-up after work whose failure is reported to those who wait for it.
template <typename Action> void ignoring_errors(Action&& action) noexcept {
  try {
    action();
  } catch (...) { // NOLINT(bugprone-empty-catch)
  }
}

} // namespace hcamp::detail
