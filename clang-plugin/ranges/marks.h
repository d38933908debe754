/// \file
/// Tells the targets which instructions the range checks have added.
#pragma once

#include <llvm/IR/Instruction.h>

namespace hcamp::compiler::ranges {

constexpr llvm::StringLiteral test_mark = "hcamp.range_test";

/// A choice between ways to run a kernel should come out the same without these. The only one that
/// writes sets the kernel's flag, which no code of the kernel reads.
inline bool is_range_test(const llvm::Instruction& instruction) {
  return instruction.hasMetadata(test_mark);
}

inline void mark_as_range_test(llvm::Instruction& instruction) {
  instruction.setMetadata(test_mark, llvm::MDNode::get(instruction.getContext(), {}));
}

} // namespace hcamp::compiler::ranges
