/// \file
/// Prefetches where the processor's own guesses fall short.
///
/// Expects: a normalised region that is going to be widened.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace llvm {
class Loop;
} // namespace llvm

namespace hcamp::compiler::cpu {

class region_analysis;

/// One access for each stream of global data that neighbouring threads share cache lines of.
llvm::SmallVector<llvm::Instruction*> find_streams(llvm::Function& region,
                                                   region_analysis& analysis);

bool is_prefetch(const llvm::Instruction& instruction);

void prefetch_line(llvm::IRBuilder<>& builder, llvm::Value* address);
void prefetch_further_in_row(llvm::IRBuilder<>& builder, llvm::Value* address);

/// For an access that moves by `step` bytes in each iteration.
void prefetch_later_iteration(llvm::Instruction& access, const llvm::Loop& loop, llvm::Value* step);

/// For a region whose threads go on along a row. The processor stops guessing at each page's end,
/// and overlaps few loads if much other work lies between them.
void prefetch_along_row(llvm::Function& region);

/// The same for a loop over a window, as in a filter. Only its last iteration reads a new row.
void prefetch_after_loops(llvm::Function& region);

/// A tile's rows are short and far apart: fetches those of the next tile along x.
void prefetch_next_tile(llvm::Function& region);

/// The same for strips of `lanes` threads' width, which run from top to bottom.
void prefetch_next_strip(llvm::Function& region, unsigned lanes);

/// Fetches ahead in a loop that takes long steps, and too long over each to overlap them itself.
void prefetch_in_loops(llvm::Function& region);

/// Before the split at barriers: the block that a tile's loop takes next, as in a matrix product.
void prefetch_across_barriers(llvm::Function& body);

} // namespace hcamp::compiler::cpu
