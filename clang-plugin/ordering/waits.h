/// \file
/// Finds the loops in which a thread waits for another: for a lock, a turn or a flag.
///
/// Such a loop ends on what it reads, again and again, from one place. Loops that end by themselves
/// are no waits: those that retry a compare-and-exchange, draw from a counter or walk over data.
#pragma once

#include "ordering/thread_pairs.h"

namespace hcamp::compiler::ordering {

struct wait_loop {
  const llvm::Loop* loop;
  const located_access* poll;
  llvm::SmallVector<const located_access*> signals; ///< The writes that may end the wait.
};

/// A loop is given once for each place that it reads.
std::vector<wait_loop> find_waits(llvm::ArrayRef<located_access> accesses,
                                  const thread_pairs& threads);

/// Whether a signal may come from another thread of the tile, with no barrier between.
bool is_within_tile(const wait_loop& wait, thread_pairs& threads);

/// Whether the wait is for a lock that the thread takes, holds or releases at the instruction.
bool holds_lock(const wait_loop& wait, const llvm::Instruction& instruction,
                const thread_pairs& threads);

/// The signals that may come from another lane of the waiting thread's wavefront.
llvm::SmallVector<const located_access*> signals_of_lanes(const wait_loop& wait,
                                                          thread_pairs& threads);

/// Whether a thread can get from the instruction to the signal without waiting there itself.
bool leads_to(const llvm::Instruction& start, const located_access& signal, const wait_loop& wait);

/// Lets a poll or a signal order the plain accesses around it, since programs often omit fences.
void strengthen(llvm::Instruction& access);

} // namespace hcamp::compiler::ordering
