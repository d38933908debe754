#include "targets/cpu/widen/block_schedule.h"

#include <set>

namespace hcamp::compiler::cpu {
namespace {

class scheduler {
public:
  scheduler(const control_flow& flow, const shape_analysis& shapes) : flow_(flow), shapes_(shapes) {
    for (const llvm::BasicBlock* block : flow.order()) {
      block_plan plan;
      plan_entry(*block, plan);
      plan_exit(*block, plan);
      plans[block] = plan;
    }
  }

  block_schedule plans;

private:
  const llvm::BasicBlock* first_waiting() const {
    return waiting_.empty() ? nullptr : flow_.order()[*waiting_.begin()];
  }

  void plan_entry(const llvm::BasicBlock& block, block_plan& plan) {
    const bool was_waiting = waiting_.erase(flow_.position(&block)) != 0;
    const llvm::BasicBlock* const scope = flow_.scope_of(&block);
    const llvm::Loop* const loop =
        flow_.loops().isLoopHeader(&block) ? flow_.loop_of(&block) : nullptr;
    plan.mask_owner = &block;
    if (scope == nullptr)
      return;
    if (loop != nullptr && shapes_.diverges(loop)) {
      // Lanes that left in an earlier iteration wait at the exits.
      llvm::SmallVector<llvm::BasicBlock*> exits;
      loop->getExitBlocks(exits);
      for (const llvm::BasicBlock* exit : exits)
        waiting_.insert(flow_.position(exit));
    } else if (loop != nullptr || flow_.is_inevitable(&block)) {
      plan.mask_owner = plans.lookup(scope).mask_owner;
    } else if (was_waiting) {
      // With no other block to be in, some lane must be in this one.
      plan.skip_to = first_waiting();
    } else {
      llvm::SmallPtrSet<const llvm::BasicBlock*, 2> owners;
      for (const llvm::BasicBlock* from : llvm::predecessors(&block))
        owners.insert(plans.lookup(from).mask_owner);
      if (owners.size() == 1)
        plan.mask_owner = *owners.begin();
    }
  }

  void plan_exit(const llvm::BasicBlock& block, block_plan& plan) {
    const auto is_back_edge = [&](const llvm::BasicBlock* next) {
      return flow_.position(next) <= flow_.position(&block);
    };
    llvm::SmallVector<unsigned, 2> deferred;
    if (shapes_.diverges(&block))
      for (const llvm::BasicBlock* next : llvm::successors(&block))
        if (!is_back_edge(next))
          waiting_.insert(flow_.position(next));
    for (const llvm::BasicBlock* next : llvm::successors(&block)) {
      const bool overtakes = !waiting_.empty() && *waiting_.begin() < flow_.position(next);
      plan.continue_at.push_back(overtakes ? first_waiting() : next);
      if (overtakes)
        deferred.push_back(flow_.position(next));
    }
    waiting_.insert(deferred.begin(), deferred.end());
  }

  const control_flow& flow_;
  const shape_analysis& shapes_;
  std::set<unsigned> waiting_; ///< The later blocks for which lanes may have been set aside.
};

} // namespace

block_schedule schedule_blocks(const control_flow& flow, const shape_analysis& shapes) {
  return scheduler(flow, shapes).plans;
}

} // namespace hcamp::compiler::cpu
