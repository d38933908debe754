/// \file
/// Tells the runtime that a range test has failed, by setting the kernel's flag.
#pragma once

#include "ir/kernel.h"

#include <llvm/IR/Instructions.h>

namespace hcamp::compiler::ranges {

struct outcome {
  llvm::Instruction* place;
  llvm::Value* is_inside; ///< Known before the place.
};

/// Threads gather their failures over a block or a loop, and then set the flag once.
void report_failures(llvm::Function& body, kernel_interface& interface,
                     llvm::ArrayRef<outcome> outcomes);

} // namespace hcamp::compiler::ranges
