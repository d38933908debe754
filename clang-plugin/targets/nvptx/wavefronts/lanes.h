/// \file
/// Prepares a kernel with exchanges or steps for a warp that runs a wavefront.
#pragma once

#include "targets/nvptx/coarsening/mapping.h"

namespace hcamp::compiler::nvptx {

/// Makes the position along x the lane, and that along y the wavefront within its tile. All 64
/// lanes then reach each exchange and each barrier together, whether they take part or not.
///
/// Gives false, and leaves a kernel that is of no use, if that cannot be done.
/// Expects: a normalised kernel in which no thread waits for another. Ensures: a normalised one.
bool arrange_by_lanes(kernel_module& kernel, const kernel_interface& interface,
                      wavefront_layout layout);

} // namespace hcamp::compiler::nvptx
