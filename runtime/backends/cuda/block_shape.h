/// \file
/// The blocks of a launch. The plugin's nvptx/entry.cpp mirrors this.
#pragma once

#include "backends/cuda/mapping.h"

namespace hcamp::detail::cuda {

using axes = std::array<unsigned, HCAMP_AXES>;

constexpr unsigned warp_threads = 32;

struct block_shape {
  bool operator==(const block_shape&) const = default;

  axes threads; ///< Hardware threads in a block.
  axes blocks;
};

/// The bounds on a block of an untiled launch.
struct block_style {
  unsigned threads = HCAMP_UNTILED_BLOCK_THREADS;
  unsigned rows = 8;
};

/// A warp along x keeps accesses coalesced, and several rows let a block share cache lines.
block_style usual_style(const hcamp_kernel& descriptor, const mapping& plan);

/// The mapping serves the launch.
block_shape shape_of(const hcamp_kernel& descriptor, const hcamp_grid& grid, const mapping& plan,
                     block_style style);

} // namespace hcamp::detail::cuda
