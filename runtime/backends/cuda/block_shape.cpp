#include "backends/cuda/block_shape.h"

#include <algorithm>
#include <bit>

namespace hcamp::detail::cuda {
namespace {

unsigned quotient_up(unsigned dividend, unsigned divisor) {
  return (dividend + divisor - 1) / divisor;
}

block_shape untiled_shape(const hcamp_grid& grid, const mapping& plan, block_style style) {
  const axes needed = {quotient_up(grid.extent[0], plan.spacing * plan.threads[0]) * plan.spacing,
                       quotient_up(grid.extent[1], plan.threads[1]),
                       static_cast<unsigned>(grid.extent[2])};
  constexpr unsigned most_layers = 64;
  const auto fit = [&](int axis, unsigned room) {
    return std::min(std::bit_ceil(needed[axis]), room);
  };
  const unsigned x = fit(0, style.threads / fit(1, style.rows));
  const unsigned y = fit(1, style.threads / x);
  block_shape shape{{x, y, fit(2, std::min(most_layers, style.threads / (x * y)))}, {}};
  for (int axis = 0; axis < HCAMP_AXES; ++axis)
    shape.blocks[axis] = quotient_up(needed[axis], shape.threads[axis]);
  unsigned& repeated = shape.blocks[grid.extent[1] == 1 ? 0 : 1];
  repeated = quotient_up(repeated, plan.tiles);
  return shape;
}

block_shape tiled_shape(const hcamp_grid& grid, const mapping& plan) {
  // A tile may be deeper than the 64 layers that a block can have, so its layers go into y.
  const auto columns = static_cast<unsigned>(grid.tile[0]);
  const auto rows = static_cast<unsigned>(grid.tile[1] * grid.tile[2]);
  block_shape shape{{columns / plan.threads[0], rows / plan.threads[1], plan.tiles}, {}};
  if (plan.has(HCAMP_PTX_WAVEFRONTS))
    shape.threads = {warp_threads, quotient_up(columns * rows, HCAMP_WAVEFRONT_THREADS),
                     plan.tiles};
  for (int axis = 0; axis < HCAMP_AXES; ++axis)
    shape.blocks[axis] = quotient_up(grid.extent[axis], grid.tile[axis]);
  const bool lie_in_row =
      static_cast<unsigned>(grid.extent[0]) >= columns * plan.tiles || grid.extent[1] == 1;
  unsigned& packed = shape.blocks[lie_in_row ? 0 : 1];
  packed = quotient_up(packed, plan.tiles);
  return shape;
}

} // namespace

block_style usual_style(const hcamp_kernel& descriptor, const mapping& plan) {
  if ((descriptor.flags & HCAMP_KERNEL_UNEVEN) != 0)
    return {.rows = 32};
  return plan.threads[1] > 1 ? block_style{.rows = 2} : block_style{};
}

block_shape shape_of(const hcamp_kernel& descriptor, const hcamp_grid& grid, const mapping& plan,
                     block_style style) {
  return (descriptor.flags & HCAMP_KERNEL_TILED) != 0 ? tiled_shape(grid, plan)
                                                      : untiled_shape(grid, plan, style);
}

} // namespace hcamp::detail::cuda
