/// \file
/// Spares atomic operations their locked instruction: always if they have single-thread scope, and
/// otherwise where a load shows that they would leave the memory as it is.
#pragma once

#include <llvm/IR/Function.h>

namespace hcamp::compiler::cpu {

void avoid_locks(llvm::Function& function);

} // namespace hcamp::compiler::cpu
