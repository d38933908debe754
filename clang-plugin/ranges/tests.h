/// \file
/// Makes accesses harmless outside their memory: a read gives zero, and a write does nothing.
///
/// Expects: a flat kernel that reads its argument block.
#pragma once

#include "ir/kernel.h"
#include "ranges/accesses.h"

namespace hcamp::compiler::ranges {

/// Also has the kernel report these failures, and those that its textures found.
void add_range_tests(llvm::Function& body, kernel_interface& interface,
                     llvm::ArrayRef<access> accesses);

} // namespace hcamp::compiler::ranges
