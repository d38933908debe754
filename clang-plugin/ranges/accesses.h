/// \file
/// The uses of pointers that must stay in range.
#pragma once

#include <llvm/IR/Function.h>

namespace hcamp::compiler::ranges {

struct access {
  llvm::Value* address() const { return instruction->getOperand(operand); }

  llvm::Instruction* instruction;
  unsigned operand;
  llvm::Value* bytes;
};

/// A copy makes two, and an instruction that follows no pointer none.
llvm::SmallVector<access, 2> accesses_of(llvm::Instruction& instruction);

} // namespace hcamp::compiler::ranges
