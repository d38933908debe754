/// \file
/// Statements with hc's wavefront functions. Each has a line of its own, by which the model knows
/// it.
#pragma once

#include "kernel_source.h"
#include "scope.h"

namespace random_kernels {

/// Declares a variable that holds the result.
variable write_exchange(kernel_source& source, const scope& at);

} // namespace random_kernels
