/// \file
/// Lets neighbouring groups of lanes take turns at a loop that takes long steps through memory, as
/// `for (i = id; i < n; i += threads)` does. Left to itself, a group would read a few cache lines
/// of every page. If each runs a few iterations and then makes way, together they read whole pages.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

namespace hcamp::compiler::cpu {

/// The threads that take turns with each other: a page of floats.
constexpr unsigned threads_in_turns = 1024;

/// The widener copies the mark, and take_turns removes it.
llvm::CallInst* mark_for_turns(const llvm::Loop& loop);

/// Expects: a marked and widened region.
/// Ensures: one call runs `active_lanes` groups of a row, up to groups_in_turns().
void take_turns(llvm::Function& wide, unsigned lanes);
constexpr unsigned groups_in_turns(unsigned lanes) {
  return std::min(64U, threads_in_turns / lanes);
}

} // namespace hcamp::compiler::cpu
