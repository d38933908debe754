/// \file
/// LLVM turns `c ? a[i] : b[i]` into one load from a chosen address, which would be widened to a
/// gather. This pass gives each side of such a choice an access of its own.
///
/// Expects: a normalised thread function. Ensures: the same.
#pragma once

#include <llvm/IR/Function.h>

namespace hcamp::compiler::cpu {

void split_chosen_addresses(llvm::Function& body);

} // namespace hcamp::compiler::cpu
