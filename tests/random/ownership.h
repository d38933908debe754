/// \file
/// The indices that tell threads apart, and one-to-one maps from threads to the elements they own.
#pragma once

#include "random_source.h"
#include "scope.h"
#include "sizes.h"

namespace random_kernels {

/// A thread owns the elements `owner + slot * slot_stride`, for each slot below `slots`.
struct output_layout {
  std::string owner;
  int slots = 1;
  int slot_stride = 1;
};

/// The members of `position`. The most interesting ones are listed more than once.
std::vector<bounded> thread_indices(const launch_shape& shape);

output_layout any_output_layout(random_source& random, const launch_shape& shape);

/// A permutation of `p.local`.
std::string any_tile_owner(random_source& random);

} // namespace random_kernels
