#include "targets/cpu/regions/slot_sharing.h"

#include <llvm/ADT/SetOperations.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

namespace hcamp::compiler::cpu {
namespace {

/// The blocks at whose end the saved value is yet to be read back.
block_set blocks_keeping(const llvm::Instruction& value,
                         llvm::ArrayRef<llvm::BasicBlock*> resumptions) {
  block_set keeping = {value.getParent()};
  llvm::SmallVector<const llvm::BasicBlock*> pending(resumptions.begin(), resumptions.end());
  while (!pending.empty())
    for (const llvm::BasicBlock* before : llvm::predecessors(pending.pop_back_val()))
      if (keeping.insert(before).second)
        pending.push_back(before);
  return keeping;
}

/// Nearest first. A loop's exit has phis of its own, which lie between the values that are kept.
llvm::SmallVector<const llvm::Value*> joined_by_phis(const llvm::Instruction& value) {
  constexpr std::size_t most_values = 16;
  llvm::SetVector<const llvm::Value*> joined;
  joined.insert(&value);
  for (std::size_t next = 0; next < std::min(joined.size(), most_values); ++next) {
    const auto* const step = llvm::dyn_cast<llvm::Instruction>(joined[next]);
    if (step == nullptr)
      continue;
    if (llvm::isa<llvm::PHINode>(step))
      joined.insert(step->value_op_begin(), step->value_op_end());
    for (const llvm::User* user : step->users())
      if (llvm::isa<llvm::PHINode>(user))
        joined.insert(user);
  }
  return {joined.begin() + 1, joined.end()};
}

} // namespace

std::uint64_t slot_sharing::place(const llvm::Instruction& value,
                                  llvm::ArrayRef<llvm::BasicBlock*> resumptions) {
  const block_set keeping = blocks_keeping(value, resumptions);
  const auto has_room = [&](const llvm::Value* other) {
    const auto placed = offsets_.find(other);
    if (placed == offsets_.end())
      return false;
    const slot& theirs = slots_[placed->second];
    return !theirs.in_use_after.contains(value.getParent()) &&
           llvm::set_intersection(theirs.written_in, keeping).empty();
  };
  const llvm::SmallVector<const llvm::Value*> others = joined_by_phis(value);
  const auto* const partner = llvm::find_if(others, has_room);
  const std::uint64_t offset =
      partner != others.end()
          ? offsets_.lookup(*partner)
          : layout_.reserve_slots(value.getDataLayout().getTypeAllocSize(value.getType()));
  slots_[offset].written_in.insert(value.getParent());
  llvm::set_union(slots_[offset].in_use_after, keeping);
  return offsets_[&value] = offset;
}

} // namespace hcamp::compiler::cpu
