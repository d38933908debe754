/// \file
/// The environment variables that steer the runtime.
#pragma once

#include <optional>
#include <string_view>

namespace hcamp::detail {

/// Empty if the variable is not set, or if the program runs with more rights than its user.
std::string_view variable(const char* name);
/// Throws if the variable holds anything but a number.
std::optional<unsigned> number_in_variable(const char* name);

/// Read once, when the runtime starts.
struct settings {
  static constexpr unsigned wait_before = 1;
  static constexpr unsigned wait_after = 2;

  unsigned waits_around_kernels = number_in_variable("HCC_SERIALIZE_KERNEL").value_or(0);
  unsigned waits_around_copies = number_in_variable("HCC_SERIALIZE_COPY").value_or(0);
};

} // namespace hcamp::detail
