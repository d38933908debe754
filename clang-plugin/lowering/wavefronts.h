/// \file
/// Turns each exchange between the lanes of a wavefront into tile memory and steps.
///
/// Expects: a kernel that reads its argument block, with its launch queries lowered.
/// Ensures: an untiled kernel that exchanges values or has other pauses has become one with a tile
/// for each wavefront. The target must honour ordering/pauses.h.
#pragma once

#include "lowering/kernel.h"

namespace hcamp::compiler {

/// The first half alone, for a target whose hardware has the exchanges.
void arrange_in_wavefronts(kernel_module& kernel, kernel_interface& interface);

void lower_wavefronts(kernel_module& kernel, kernel_interface& interface);

} // namespace hcamp::compiler
