/// \file
/// Gives each update of an accumulator a twin with single-thread scope, which works in the worker's
/// own copy. The launch decides which of the two runs; see <hcamp/accumulators.h>.
///
/// Expects: a kernel whose threads wait for nobody, so that only the launch's workers run it.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::cpu {

std::vector<hcamp_accumulator> use_private_copies(llvm::Function& body,
                                                  const kernel_interface& interface);

} // namespace hcamp::compiler::cpu
