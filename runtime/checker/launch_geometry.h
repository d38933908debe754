/// \file
/// The tiles and threads of a launch, by their numbers.
#pragma once

#include "checker/timeline.h"

#include <hcamp/kernel_abi.h>

#include <array>
#include <span>

namespace hcamp::detail::checker {

/// x first.
using axes = std::array<std::int32_t, HCAMP_AXES>;

/// The place of the nth element in row-major order.
inline axes place_in(const axes& lengths, std::uint64_t nth) {
  axes place{};
  for (int axis = 0; axis < HCAMP_AXES; ++axis) {
    place[axis] = static_cast<std::int32_t>(nth % lengths[axis]);
    nth /= lengths[axis];
  }
  return place;
}

struct launch_geometry {
  bool runs_in_tiles() const {
    return (kernel_flags & (HCAMP_KERNEL_TILED | HCAMP_KERNEL_IN_WAVEFRONTS)) != 0;
  }

  unsigned most_tile_threads() const { return grid.tile[0] * grid.tile[1] * grid.tile[2]; }

  axes tiles() const {
    axes counts{};
    for (int axis = 0; axis < HCAMP_AXES; ++axis)
      counts[axis] = (grid.extent[axis] - 1) / grid.tile[axis] + 1;
    return counts;
  }

  /// hc lets the last tile of an axis be smaller than the others.
  axes threads_in(const axes& tile) const {
    axes counts{};
    for (int axis = 0; axis < HCAMP_AXES; ++axis)
      counts[axis] = std::min(grid.tile[axis], grid.extent[axis] - tile[axis] * grid.tile[axis]);
    return counts;
  }

  hcamp_grid grid;
  std::span<const std::int32_t> domain; ///< As the program gave it.
  std::uint32_t kernel_flags;
};

} // namespace hcamp::detail::checker
