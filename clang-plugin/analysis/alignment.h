/// \file
/// Alignments beyond what a target's memory starts with.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace hcamp::compiler {

/// The first address from `start` on that has the alignment. It is still derived from `start`.
inline llvm::Value* align_up(llvm::IRBuilder<>& builder, llvm::Value* start,
                             llvm::Align alignment) {
  llvm::Value* const number = builder.CreatePtrToInt(start, builder.getInt64Ty());
  return builder.CreateInBoundsPtrAdd(
      start, builder.CreateAnd(builder.CreateNeg(number), alignment.value() - 1));
}

} // namespace hcamp::compiler
