#include "backends/cuda/block_shape.h"

#include <algorithm>
#include <bit>

namespace hcamp::detail::cuda {
namespace {

constexpr unsigned warp_threads = 32;

unsigned quotient_up(unsigned dividend, unsigned divisor) {
  return (dividend + divisor - 1) / divisor;
}

/// A warp along x keeps accesses coalesced, and several rows let a block share cache lines.
axes untiled_threads(const hcamp_grid& grid, std::uint32_t flags) {
  const unsigned most_rows = (flags & HCAMP_KERNEL_UNEVEN) != 0 ? 32 : 8;
  constexpr unsigned most_layers = 64;
  const auto fit = [&](int axis, unsigned room) {
    return std::min(std::bit_ceil(static_cast<unsigned>(grid.extent[axis])), room);
  };
  const unsigned x = fit(0, HCAMP_UNTILED_BLOCK_THREADS / fit(1, most_rows));
  const unsigned y = fit(1, HCAMP_UNTILED_BLOCK_THREADS / x);
  return {x, y, fit(2, std::min(most_layers, HCAMP_UNTILED_BLOCK_THREADS / (x * y)))};
}

} // namespace

block_shape plain_shape(const hcamp_grid& grid, std::uint32_t flags) {
  block_shape shape{};
  if ((flags & HCAMP_KERNEL_TILED) != 0)
    std::ranges::copy(grid.tile, shape.threads.begin());
  else
    shape.threads = untiled_threads(grid, flags);
  for (int axis = 0; axis < HCAMP_AXES; ++axis)
    shape.blocks[axis] = quotient_up(grid.extent[axis], shape.threads[axis]);
  return shape;
}

std::optional<block_shape> coarse_shape(const hcamp_grid& grid, std::uint32_t flags,
                                        const hcamp_image& image, unsigned multiprocessors) {
  const int coarse_axis = image.target == HCAMP_TARGET_PTX_COARSE_X ? 0 : 1;
  const bool is_tiled = (flags & HCAMP_KERNEL_TILED) != 0;
  block_shape shape = plain_shape(grid, flags);
  unsigned& threads = shape.threads[coarse_axis];
  if (is_tiled) {
    for (int axis = 0; axis < HCAMP_AXES; ++axis)
      if (grid.extent[axis] % grid.tile[axis] != 0)
        return std::nullopt;
    if (threads % image.lanes != 0)
      return std::nullopt;
    threads /= image.lanes;
  } else {
    if (coarse_axis == 0)
      threads = HCAMP_UNTILED_BLOCK_THREADS;
    // The block at the domain's edge runs its threads one at a time.
    constexpr unsigned fewest_blocks_to_edge = 4;
    if (shape.blocks[coarse_axis] < fewest_blocks_to_edge * image.lanes && multiprocessors != 0)
      return std::nullopt;
    shape.blocks[coarse_axis] = quotient_up(grid.extent[coarse_axis], threads * image.lanes);
  }

  const unsigned block_threads = shape.threads[0] * shape.threads[1] * shape.threads[2];
  const double blocks = 1.0 * shape.blocks[0] * shape.blocks[1] * shape.blocks[2];
  // With fewer, a multiprocessor has nothing to do while a warp waits for memory.
  constexpr unsigned fewest_warps_each = 24;
  if (multiprocessors != 0 &&
      (block_threads < warp_threads ||
       blocks * block_threads < multiprocessors * fewest_warps_each * warp_threads))
    return std::nullopt;
  return shape;
}

} // namespace hcamp::detail::cuda
