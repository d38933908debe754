/// \file
/// Plans how one group of lanes walks through a function's blocks.
///
/// Blocks run in control_flow's order. A uniform branch stays a jump. Where lanes part, each
/// side runs under a mask, and is skipped if that is empty.
#pragma once

#include "analysis/shape_analysis.h"

namespace hcamp::compiler::cpu {

struct block_plan {
  /// The block whose mask this one runs under. It is the block itself if it needs its own.
  const llvm::BasicBlock* mask_owner = nullptr;
  /// If set, the block's mask may be empty, and control then goes on to there.
  const llvm::BasicBlock* skip_to = nullptr;
  /// For each successor, where control goes once the edge has been taken: to the successor, or
  /// to an earlier block in which lanes may be waiting.
  llvm::SmallVector<const llvm::BasicBlock*, 2> continue_at;
};

using block_schedule = llvm::DenseMap<const llvm::BasicBlock*, block_plan>;

block_schedule schedule_blocks(const control_flow& flow, const shape_analysis& shapes);

} // namespace hcamp::compiler::cpu
