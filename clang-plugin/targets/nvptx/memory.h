/// \file
/// Tells NVIDIA's back end where each piece of memory is.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::nvptx {

/// Tile memory becomes shared memory. Constants and the data of views are global.
void assign_address_spaces(kernel_module& kernel);

} // namespace hcamp::compiler::nvptx
