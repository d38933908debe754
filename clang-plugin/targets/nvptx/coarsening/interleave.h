/// \file
/// Makes a kernel's body run several threads, an instruction of each in turn.
///
/// What the threads share is done once. Where they go separate ways, each takes the detour alone,
/// one after another. A kernel free of data races cannot tell, whichever of its views overlap.
#pragma once

#include "targets/nvptx/coarsening/thread_patch.h"

namespace hcamp::compiler::nvptx {

/// For each instruction that the threads do not all share: each one's copy, in row-major order.
/// The first is the instruction itself.
using thread_copies = llvm::DenseMap<llvm::Value*, llvm::SmallVector<llvm::Instruction*, 4>>;

inline llvm::Value* value_in(const thread_copies& copies, unsigned thread, llvm::Value* value) {
  const auto found = copies.find(value);
  return found != copies.end() ? found->second[thread] : value;
}

/// Along each axis, a thread's position is a step above the one before. The steps are available in
/// the entry block's terminator, and no position is asked for before that.
thread_copies interleave(const thread_patch& threads, std::array<llvm::Value*, 2> steps);

} // namespace hcamp::compiler::nvptx
