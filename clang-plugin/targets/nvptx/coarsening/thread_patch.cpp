#include "targets/nvptx/coarsening/thread_patch.h"

#include "ir/primitives.h"

#include <llvm/Analysis/PostDominators.h>

namespace hcamp::compiler::nvptx {
namespace {

shape_map positions_on(llvm::Module& module, unsigned axis) {
  shape_map inputs;
  for (const llvm::CallInst* call : primitive::calls_of(module, primitive::thread))
    if (primitive::axis_of(*call) == axis)
      inputs[call] = shape::linear(1);
  for (const llvm::CallInst* call : primitive::calls_of(module, primitive::read_lane))
    inputs[call] = shape::varying();
  for (const llvm::CallInst* call : primitive::calls_of(module, primitive::ballot))
    inputs[call] = axis == 0 ? shape::uniform() : shape::varying();
  return inputs;
}

/// A thread that waits in a loop for its neighbour would never give that neighbour a turn.
bool may_be_look_at_signal(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::FenceInst>(instruction) ||
         ((instruction.isAtomic() || instruction.isVolatile()) && !instruction.use_empty());
}

using value_set = llvm::SmallSetVector<const llvm::Value*, 16>;

/// All that is computed from what each thread reads for itself.
value_set results_of_own_data(const thread_patch& threads) {
  value_set found;
  for (const access& read : threads.kernel.accesses())
    if (!threads.is_shared(*read.instruction))
      found.insert(read.instruction);
  for (std::size_t next = 0; next < found.size(); ++next)
    for (const llvm::User* user : found[next]->users())
      if (!threads.is_shared(*user))
        found.insert(user);
  return found;
}

} // namespace

access_analysis analyse_body(llvm::Function& body) {
  return {body, {positions_on(*body.getParent(), 0), positions_on(*body.getParent(), 1)}};
}

block_list blocks_between(llvm::BasicBlock* start, const llvm::BasicBlock* end) {
  block_list found;
  const auto follow = [&](llvm::BasicBlock* block) {
    for (llvm::BasicBlock* next : llvm::successors(block))
      if (next != end)
        found.insert(next);
  };
  follow(start);
  for (std::size_t next = 0; next < found.size(); ++next)
    follow(found[next]);
  return found;
}

thread_patch::thread_patch(const access_analysis& kernel, patch_size size)
    : kernel(kernel), size(size), can_interleave_(find_detours()) {}

bool thread_patch::find_detours() {
  const llvm::PostDominatorTree meetings(kernel.function);
  const value_set from_data = results_of_own_data(*this);
  for (llvm::BasicBlock* start : kernel.flow.order()) {
    if (!diverges(start))
      continue;
    auto* const branch = llvm::cast<llvm::BranchInst>(start->getTerminator());
    llvm::BasicBlock* const meeting = meetings.getNode(start)->getIDom()->getBlock();
    if (meeting == nullptr ||
        !can_be_taken_alone(detours_.emplace_back(branch, meeting, blocks_between(start, meeting),
                                                  !from_data.contains(branch->getCondition()))))
      return false;
  }
  return true;
}

bool thread_patch::can_be_taken_alone(const detour& way) const {
  bool is_in_uneven_loop = false;
  for (const llvm::Loop* loop = kernel.flow.loop_of(way.branch->getParent());
       loop != nullptr && way.blocks.contains(loop->getHeader()); loop = loop->getParentLoop()) {
    // The threads would meet in different iterations.
    if (loop->contains(way.meeting) || !diverges(loop))
      return false;
    is_in_uneven_loop = true;
  }
  return llvm::all_of(way.blocks, [&](const llvm::BasicBlock* block) {
    return llvm::none_of(*block, is_meeting) &&
           !(is_in_uneven_loop && llvm::any_of(*block, may_be_look_at_signal));
  });
}

bool is_meeting(const llvm::Instruction& instruction) {
  return primitive::calls(instruction, primitive::barrier) ||
         primitive::calls(instruction, primitive::read_lane) ||
         primitive::calls(instruction, primitive::ballot);
}

} // namespace hcamp::compiler::nvptx
