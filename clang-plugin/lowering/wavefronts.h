/// \file
/// Turns each exchange between the lanes of a wavefront into tile memory and barriers.
///
/// Expects: a kernel that reads its argument block, with its launch queries lowered.
/// Ensures: an untiled kernel that exchanges values has become one with a tile for each wavefront.
/// The barriers may be under divergent control. The result is that of 64 lanes in lockstep if the
/// target always releases the earliest barrier, in control_flow's order, at which threads wait.
#pragma once

#include "lowering/kernel.h"

namespace hcamp::compiler {

/// The first half alone, for a target whose hardware has the exchanges.
void arrange_in_wavefronts(kernel_module& kernel, kernel_interface& interface);

void lower_wavefronts(kernel_module& kernel, kernel_interface& interface);

} // namespace hcamp::compiler
