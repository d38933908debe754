/// \file
/// Launches of random shape, and what an expression in one may use.
#pragma once

#include "kernel_source.h"
#include "scope.h"

namespace random_kernels {

constexpr int most_tile_threads = 160;
constexpr int input_length = 4096;

launch_shape any_untiled_shape(random_source& random, int rank, int most_threads);
launch_shape any_tiled_shape(kernel_source& source, int rank, int most_threads);
launch_shape any_shape(kernel_source& source, int most_threads);

/// Holds the thread's position, and offers a view in_TYPE of input_length for each type.
scope outermost_scope(kernel_source& source, const launch_shape& shape, bool strays = false);

} // namespace random_kernels
