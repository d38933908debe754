/// \file
/// Turns `if (c) { a; step; b; }` into `if (c) a; step; if (c) b;`. Steps that all threads meet
/// together are plain barriers, which cost far less than keeping track of who waits where.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::ordering {

void lift_steps_out_of_branches(kernel_module& kernel, llvm::ArrayRef<llvm::CallInst*> steps);

} // namespace hcamp::compiler::ordering
