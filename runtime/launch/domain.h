/// \file
/// The rules for a launch's extent and tile.
#pragma once

#include <hcamp/runtime.h>

#include <optional>

namespace hcamp::detail {

/// Throws what the dialect specifies for a bad domain. Gives nothing for hc's empty one.
std::optional<hcamp_grid> checked_grid(const hcamp_launch_info& launch);

} // namespace hcamp::detail
