/// \file
/// One-to-one maps from threads to the elements they own.
#pragma once

#include "random/random_source.h"
#include "scope.h"
#include "shapes.h"

namespace random_kernels {

constexpr int most_owners = 2048;
/// The elements of each output view that one thread owns.
constexpr int slots_per_thread = 4;

/// A thread owns the elements `owner + slot * slot_stride`, for each slot below `slots`.
struct output_layout {
  std::string owner;
  int slots = 1;
  int slot_stride = 1;
};

output_layout any_output_layout(random_source& random, const launch_shape& shape);

/// A permutation of `local`.
std::string any_tile_owner(random_source& random);

} // namespace random_kernels
