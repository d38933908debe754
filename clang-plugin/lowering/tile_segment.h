/// \file
/// Lays out hc's group segment: the tile_static variables and, right after them, dynamic memory.
///
/// Expects: a simplified kernel.
/// Ensures: the interface has the size of the variables. If the kernel can tell where they are,
/// they have moved to the start of the dynamic tile memory.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler {

void lay_out_tile_segment(kernel_module& kernel, kernel_interface& interface);

} // namespace hcamp::compiler
