/// \file
/// Spares atomic operations their locked instruction.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::cpu {

/// Gives each update of an accumulator a twin with single-thread scope, which works in the worker's
/// own copy. The launch decides which of the two runs; see <hcamp/accumulators.h>.
///
/// Expects: a kernel whose threads wait for nobody, so that only the launch's workers run it.
std::vector<hcamp_accumulator> use_private_copies(llvm::Function& body,
                                                  const kernel_interface& interface);

/// Drops the lock of an operation with single-thread scope, and skips any other where a load shows
/// that it would leave the memory as it is.
void avoid_locks(llvm::Function& function);

} // namespace hcamp::compiler::cpu
