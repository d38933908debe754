/// \file
/// Programs unroll the end of a reduction with fences in place of barriers, and count on a GPU's
/// warp running in step. A CPU runs one thread far ahead of the next, unless it stops at them.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::ordering {

void step_at_fences(kernel_module& kernel, const kernel_interface& interface);

} // namespace hcamp::compiler::ordering
