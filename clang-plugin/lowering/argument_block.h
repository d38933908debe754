/// \file
/// Makes a flat kernel read all of its input from one argument block.
///
/// Expects: the entry `(const Kernel&, const hcamp_grid&)`.
/// Ensures: the first parameter is the block and the second is unused. A captured reference to
/// an array points to that array's copy in the block. Loads from the block are invariant.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler {

void bind_argument_block(kernel_module& kernel, const kernel_interface& interface, bool optimises);

/// Marks the loads from the block again, after an optimiser has moved some.
void mark_invariant_loads(llvm::Function& body);

/// Drops from the capture table the pointers that the kernel never follows, and marks as only
/// read the views and variables that it never stores to.
void trim_capture_table(const kernel_module& kernel, kernel_interface& interface);

} // namespace hcamp::compiler
