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

void prefetch_beyond(llvm::Instruction& access, llvm::Value* bytes, const llvm::Loop& loop);
void prefetch_further_in_row(llvm::IRBuilder<>& builder, llvm::Value* address);

/// For a region whose threads go on along a row. The processor stops guessing at each page's end,
/// and overlaps few loads if much other work lies between them.
void prefetch_along_row(llvm::Function& region);

/// The same for a loop over a window, as in a filter. Only its last iteration reads a new row.
void prefetch_after_loops(llvm::Function& region);

/// A tile's rows are short and far apart: fetches those of the next tile along x.
void prefetch_next_tile(llvm::Function& region);

/// Fetches ahead in a loop that takes long steps, and too long over each to overlap them itself.
void prefetch_in_loops(llvm::Function& region);

} // namespace hcamp::compiler::cpu
