/// \file
/// Turns a kernel object into an argument block and submits it.
#pragma once

#include "devices/queue.h"

#include <optional>

namespace hcamp::detail {

/// Gives nothing if the domain is empty.
std::optional<milestone> launch(const hcamp_launch_info& info);

} // namespace hcamp::detail
