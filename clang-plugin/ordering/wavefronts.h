/// \file
/// Turns each exchange between the lanes of a wavefront into tile memory and steps.
///
/// Expects: a kernel that reads its argument block, with its launch queries lowered.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler {

/// Gives an untiled kernel that exchanges values or has other pauses a tile for each wavefront.
void arrange_in_wavefronts(kernel_module& kernel, kernel_interface& interface);

/// For an arranged kernel. The target must honour ordering/pauses.h.
void lower_wavefronts(kernel_module& kernel, const kernel_interface& interface);

} // namespace hcamp::compiler
