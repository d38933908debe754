/// \file
/// Finds the loops that tile_fills.h describes. Their counters and the addresses that they store to
/// are constants for each thread, so it tries them all and needs no list of ways to write them.
#pragma once

#include "ir/kernel.h"

#include <llvm/IR/Instructions.h>

namespace hcamp::compiler::cpu {

/// A loop whose counter takes each value below `rows * columns` once in the whole tile.
/// All threads enter it, and its iterations may run on any of them in any order.
struct tile_fill {
  llvm::PHINode* counter;
  llvm::BasicBlock* before;
  llvm::BasicBlock* latch;
  llvm::BasicBlock* after;
  unsigned rows;
  unsigned columns;
};

/// Expects: a normalised function.
llvm::SmallVector<tile_fill> find_tile_fills(llvm::Function& body,
                                             const kernel_interface& interface);

/// 0 unless the user is an unsigned quotient or remainder of the counter and a constant.
std::uint64_t divisor_in(const llvm::User* user, const llvm::Value& counter);
llvm::SmallVector<llvm::Instruction*> divisions_of(llvm::PHINode& counter);
/// 0 if the counter is not cut into rows, or they would leave most lanes idle.
unsigned row_length(llvm::PHINode& counter);

} // namespace hcamp::compiler::cpu
