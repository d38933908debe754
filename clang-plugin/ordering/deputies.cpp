#include "ordering/deputies.h"

#include "ordering/pauses.h"

#include <llvm/ADT/SetVector.h>

namespace hcamp::compiler::ordering {
namespace {

using place_set = llvm::SmallSetVector<llvm::Instruction*, 8>;

/// Whether a thread can get from one to the other without a barrier.
bool follows_freely(const llvm::Instruction& later, const llvm::Instruction& earlier) {
  llvm::SmallSetVector<const llvm::Instruction*, 16> starts;
  starts.insert(&earlier);
  for (std::size_t next = 0; next < starts.size(); ++next) {
    const llvm::Instruction* place = starts[next];
    while (place != nullptr && place != &later && pause_of(*place) != pause::barrier)
      place = place->getNextNode();
    if (place == &later)
      return true;
    if (place == nullptr)
      for (const llvm::BasicBlock* block : llvm::successors(starts[next]->getParent()))
        starts.insert(&block->front());
  }
  return false;
}

/// Where the lanes that made the read meet those that did not.
void add_meetings_after(const wait_loop& wait, const thread_pairs& threads, place_set& places) {
  const llvm::BasicBlock* last = wait.poll->instruction->getParent();
  for (const llvm::DomTreeNode* node = threads.post_dominators.getNode(last);
       llvm::BasicBlock* const next = node->getIDom()->getBlock(); node = node->getIDom())
    if (!wait.loop->contains(next) && threads.shapes.joins(next) &&
        !threads.dominators.dominates(last, next)) {
      places.insert(next->getFirstNonPHI());
      last = next;
    }
}

/// Where the lanes that will make the write leave those that will not.
void add_partings_before(const located_access& signal, const thread_pairs& threads,
                         place_set& places) {
  for (const llvm::BasicBlock* block = signal.instruction->getParent();
       llvm::BasicBlock* const above = threads.flow.scope_of(block); block = above)
    if (threads.shapes.diverges(above) && !threads.flow.is_inevitable(block))
      places.insert(above->getTerminator());
}

} // namespace

llvm::SmallVector<llvm::CallInst*> keep_lanes_with_deputies(llvm::ArrayRef<located_access> accesses,
                                                            llvm::ArrayRef<wait_loop> waits,
                                                            const thread_pairs& threads) {
  place_set meetings;
  place_set partings;
  for (const wait_loop& wait : waits) {
    add_meetings_after(wait, threads, meetings);
    for (const located_access* signal : wait.signals)
      if (!have_different_origins(*signal, *wait.poll) &&
          !holds_lock(wait, *signal->instruction, threads))
        add_partings_before(*signal, threads, partings);
  }
  llvm::SmallVector<llvm::CallInst*> steps;
  for (llvm::Instruction* place : meetings)
    if (llvm::any_of(accesses, [&](const located_access& access) {
          return follows_freely(*access.instruction, *place);
        }))
      steps.push_back(add_pause(*place, pause::step));
  for (llvm::Instruction* place : partings)
    if (llvm::any_of(accesses, [&](const located_access& access) {
          return follows_freely(*place, *access.instruction);
        }))
      steps.push_back(add_pause(*place, pause::step));
  return steps;
}

} // namespace hcamp::compiler::ordering
