/// \file
/// Collects a block's atomic updates of a view in shared memory, and passes on each element once.
/// Only the view's first elements have a place there, which is enough for a histogram or a counter.
#pragma once

#include "targets/nvptx/coarsening/mapping.h"

namespace hcamp::compiler::nvptx {

/// The views whose updates may wait until their block ends, if no view overlaps a written one.
std::vector<tally> find_tallies(llvm::Function& body, const kernel_interface& interface);

/// Both are computed in the entry's first block.
struct block_place {
  llvm::Value* thread;
  llvm::Value* threads;
};

/// Expects the entry, all of whose threads reach its one return. Gives what it assumes.
std::vector<requirement> collect_tallies(llvm::Function& entry, llvm::ArrayRef<tally> tallies,
                                         const block_place& place);

} // namespace hcamp::compiler::nvptx
