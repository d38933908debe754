/// \file
/// A search such as `if (a[k] > a[best]) best = k` reads its best element again in each iteration,
/// from a place that differs between threads. This pass carries the element along with its index.
///
/// Expects: a flat kernel whose loops have been rotated.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler {

void carry_chosen_elements(kernel_module& kernel);

} // namespace hcamp::compiler
