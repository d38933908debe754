/// \file
/// Tells NVIDIA's back end where each piece of memory is, and how accesses are ordered.
#pragma once

#include "lowering/kernel.h"

namespace hcamp::compiler::nvptx {

/// Tile memory becomes shared memory. Constants and the data of views are global.
void assign_address_spaces(kernel_module& kernel);

/// Leaves only relaxed atomics and memory barriers, which is all that PTX for sm_60 has.
void lower_memory_ordering(llvm::Function& body);

} // namespace hcamp::compiler::nvptx
