/// \file
/// Lets neighbouring groups of lanes take turns at a loop that takes long steps through memory, as
/// `for (i = id; i < n; i += threads)` and a walk down a matrix's columns do.
///
/// Left to itself, a group would read a few cache lines of every page. If each runs one iteration
/// and then makes way for the next, together they read whole pages in order.
#pragma once

#include "targets/cpu/thread/region_analysis.h"

namespace hcamp::compiler::cpu {

/// The threads that take turns with each other: a page of floats.
constexpr unsigned threads_in_turns = 1024;

/// A 64-bit word keeps track of them.
constexpr unsigned groups_in_turns(unsigned lanes) {
  return std::min(64U, threads_in_turns / lanes);
}

struct turn_plan {
  const llvm::Loop* loop;
  const llvm::SCEV* step;
  std::int64_t long_step; ///< If a launch's step is shorter, each group runs on.
};

void mark_loop_for_turns(const turn_plan& plan, region_analysis& analysis);

bool is_turn_mark(const llvm::Instruction& instruction);
void remove_turn_marks(llvm::Function& function);

/// Expects: a widened, marked region in SSA form, with simplified loops and no dead code.
/// Ensures: one call runs `active_lanes` groups of a row, from 1 to groups_in_turns().
void take_turns(llvm::Function& wide, unsigned lanes);

} // namespace hcamp::compiler::cpu
