/// \file
/// Runs a kernel's range proof for one launch.
#pragma once

#include "prover.h"

namespace hcamp::detail {

/// Both count bytes from the view's first element.
struct view_reach {
  std::uint32_t view_offset;
  ranges::interval own;
  ranges::interval buffer;
  /// Set if the view is a section, and some thread uses the data around it.
  bool is_exceeded = false;
};

/// Whether every claim holds. The argument block needs all but its addresses.
bool holds_for_launch(const hcamp_kernel& kernel, const hcamp_grid& grid,
                      const std::byte* arguments, std::span<view_reach> views);

} // namespace hcamp::detail
