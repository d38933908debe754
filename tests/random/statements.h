/// \file
/// Writes the body of a random kernel.
///
/// Ensures: it ends, has no data race, and all of a tile's threads that have not returned reach
/// the same barriers. Each variable goes into the thread's digest, so none is dead.
#pragma once

#include "random_source.h"
#include "sizes.h"

#include <string>

namespace random_kernels {

std::string write_body(random_source& random, const launch_shape& shape);

} // namespace random_kernels
