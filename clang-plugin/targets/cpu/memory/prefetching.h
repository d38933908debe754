/// \file
/// Prefetches where the processor's own guesses fall short.
#pragma once

#include "targets/cpu/thread/region_analysis.h"

#include <llvm/IR/IRBuilder.h>

namespace hcamp::compiler::cpu {

constexpr std::int64_t bytes_ahead_in_row = 4096;

struct prefetch {
  llvm::Value* address;
  const llvm::SCEV* bytes_ahead;
  llvm::Instruction* place;
  /// If set, a launch whose data fits the caches leaves the prefetch out. See store_path.
  bool is_for_large_launches = false;
};

/// Ensures: the function stays normalised. This ends the use of `analysis`.
void add_prefetches(llvm::ArrayRef<prefetch> prefetches, region_analysis& analysis);

bool is_prefetch(const llvm::Instruction& instruction);

llvm::Instruction* prefetch_line(llvm::IRBuilder<>& builder, llvm::Value* address);

} // namespace hcamp::compiler::cpu
