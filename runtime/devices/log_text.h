/// \file
/// Formats and prints the messages that kernels have written to a log.
#pragma once

#include <hcamp/kernel_log.h>

#include <optional>
#include <string>

namespace hcamp::detail {

/// Sends output to stdout and errors to stderr, and empties the log. Gives the first error.
std::optional<std::string> print_log(hcamp_log& log);

} // namespace hcamp::detail
