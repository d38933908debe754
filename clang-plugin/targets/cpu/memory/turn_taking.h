/// \file
/// Lets neighbouring groups of lanes take turns at a loop that takes long steps through memory, as
/// `for (i = id; i < n; i += threads)` and a walk down a matrix's columns do.
///
/// Left to itself, a group would read a few cache lines of every page. If each runs one iteration
/// and then makes way for the next, together they read whole pages in order.
#pragma once

#include <algorithm>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace hcamp::compiler::cpu {

/// The threads that take turns with each other: a page of floats.
constexpr unsigned threads_in_turns = 1024;

/// A 64-bit word keeps track of them.
constexpr unsigned groups_in_turns(unsigned lanes) {
  return std::min(64U, threads_in_turns / lanes);
}

/// Marks the region's first such loop and prefetches for it. Gives false if there is none.
///
/// Expects: a normalised region.
bool mark_loop_for_turns(llvm::Function& region);

bool is_turn_mark(const llvm::Instruction& instruction);
void remove_turn_marks(llvm::Function& function);

/// Expects: a widened, marked region in SSA form, with simplified loops and no dead code.
/// Ensures: one call runs `active_lanes` groups of a row, from 1 to groups_in_turns().
void take_turns(llvm::Function& wide, unsigned lanes);

} // namespace hcamp::compiler::cpu
