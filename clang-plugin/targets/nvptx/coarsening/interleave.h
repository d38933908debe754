/// \file
/// Makes a kernel's body run several threads, an instruction of each in turn.
///
/// What the threads share is done once. Where they go separate ways, each takes the detour alone,
/// one after another. A kernel free of data races cannot tell, whichever of its views overlap.
#pragma once

#include "targets/nvptx/coarsening/axis_analysis.h"

namespace hcamp::compiler::nvptx {

/// For each instruction that the threads do not share: itself, and then the later threads' copies.
using thread_copies = llvm::DenseMap<llvm::Value*, llvm::SmallVector<llvm::Instruction*, 4>>;

/// Each thread's position is `step` above the one before. `step` is available in the entry block's
/// terminator, and no position is asked for before that.
thread_copies interleave(const axis_analysis& threads, unsigned count, llvm::Value& step);

} // namespace hcamp::compiler::nvptx
