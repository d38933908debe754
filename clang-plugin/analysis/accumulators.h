/// \file
/// Finds the views and pointers that a kernel only accumulates into: it updates them atomically, by
/// an operation whose order makes no difference, and ignores the results.
///
/// Such updates may be collected, and applied when the launch ends: accumulator after accumulator,
/// each from its lowest address up. The flags say in which launches nobody could tell.
#pragma once

#include "ir/kernel.h"

#include <llvm/IR/Instructions.h>

namespace hcamp::compiler {

struct accumulator {
  hcamp_accumulator description;
  bool is_view;
  llvm::SmallVector<llvm::AtomicRMWInst*> updates;
};

/// Expects: a kernel that reads its argument block, and whose atomics have been weakened.
std::vector<accumulator> find_accumulators(llvm::Function& body, const kernel_interface& interface);

} // namespace hcamp::compiler
