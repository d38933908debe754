/// \file
/// Finds whether the threads of a tile may part ways around its barriers.
#pragma once

#include "analysis/shape_analysis.h"

namespace hcamp::compiler {

using block_set = llvm::SmallPtrSet<const llvm::BasicBlock*, 16>;

/// How far the threads of a tile may stray from each other.
enum class divergence : std::uint8_t { none, early_returns, any };

/// Each barrier becomes an edge. Gives the blocks that they lead to, at which threads resume.
/// They also resume where the ways from many barriers join.
block_set cut_barriers(llvm::Module& module);

divergence find_divergence(llvm::Function& body, const shape_analysis& shapes,
                           const block_set& resumptions);

} // namespace hcamp::compiler
