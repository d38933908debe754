/// \file
/// Repeats an instruction for a thread that might not have run it.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace hcamp::compiler {

using value_source = llvm::function_ref<llvm::Value*(llvm::Value*)>;

/// Whether it has no effect and reads no memory.
bool has_harmless_copy(const llvm::Instruction& instruction);

/// The copy takes its operands from `operand_for`. Its sums wrap, and its divisions cannot trap.
llvm::Value* harmless_copy(const llvm::Instruction& instruction, llvm::IRBuilder<>& builder,
                           value_source operand_for);

} // namespace hcamp::compiler
