/// \file
/// Prefetches where the processor's own guesses fall short.
///
/// Expects: a normalised region that is going to be widened.
#pragma once

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace hcamp::compiler::cpu {

bool is_prefetch(const llvm::Instruction& instruction);

/// For a region whose threads go on along a row. The processor stops guessing at each page's end,
/// and overlaps few loads if much other work lies between them.
void prefetch_along_row(llvm::Function& region);

/// A tile's rows are short and far apart: fetches those of the next tile along x.
void prefetch_next_tile(llvm::Function& region);

/// Fetches ahead in a loop that takes long steps, and too long over each to overlap them itself.
void prefetch_in_loops(llvm::Function& region);

} // namespace hcamp::compiler::cpu
