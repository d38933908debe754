/// \file
/// Gives divergent barriers the meaning that wavefront exchanges rely on, which hardware barriers
/// lack: of those at which threads wait, the earliest is released.
///
/// Ensures: every thread of a tile meets the same barriers. If they did not before, they now all
/// come back to one place after each stretch of code, and agree there on who goes on.
#pragma once

#include "lowering/kernel.h"

namespace hcamp::compiler::nvptx {

void schedule_divergent_barriers(kernel_module& kernel);

} // namespace hcamp::compiler::nvptx
