#include "targets/cpu/regions/steering.h"

#include "ir/primitives.h"
#include "lowering/barriers.h"
#include "targets/cpu/regions/barrier_split.h"
#include "targets/cpu/regions/thread_guards.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::cpu {
namespace {

class work_finder {
public:
  explicit work_finder(llvm::Function& body) : flow_(body), shapes_(analyse_tile(body, flow_)) {
    const auto barriers = primitive::calls_of(*body.getParent(), primitive::barrier);
    for (llvm::CallInst* barrier : barriers) {
      barriers_.insert(barrier);
      waiting_.insert(barrier->getParent());
    }
    for (llvm::CallInst* barrier : barriers)
      if (flow_.loop_of(barrier->getParent()) != nullptr)
        follow(*barrier);
  }

  /// Whether all threads would reach the new barriers together, as they do the old.
  bool tile_stays_together(llvm::Function& body) const {
    block_set all = waiting_;
    all.insert(starts.begin(), starts.end());
    return find_divergence(body, shapes_, all) == divergence::none;
  }

  /// The blocks at which work starts after a choice.
  llvm::SetVector<llvm::BasicBlock*> starts;

private:
  /// Integer arithmetic on a thread's position is repeated after a barrier at no cost.
  bool is_work(const llvm::Instruction& instruction) const {
    if (instruction.isTerminator())
      return shapes_.diverges(instruction.getParent()) || enters_plain_loop(instruction);
    return instruction.mayHaveSideEffects() ||
           (!shapes_.of(&instruction).is_uniform() && !llvm::isa<llvm::PHINode>(instruction) &&
            (instruction.mayReadFromMemory() || !instruction.getType()->isIntOrPtrTy()));
  }

  bool enters_plain_loop(const llvm::Instruction& jump) const {
    const llvm::BasicBlock* const next = jump.getParent()->getSingleSuccessor();
    return next != nullptr && flow_.loops().isLoopHeader(next) &&
           llvm::none_of(flow_.loop_of(next)->blocks(),
                         [&](const llvm::BasicBlock* block) { return waiting_.contains(block); });
  }

  void follow(llvm::Instruction& barrier) {
    llvm::SmallVector<std::pair<llvm::Instruction*, bool>> pending = {
        {barrier.getNextNode(), false}};
    for (block_set seen; !pending.empty();) {
      const auto [first, has_chosen] = pending.pop_back_val();
      llvm::BasicBlock* const block = first->getParent();
      const auto stop = std::find_if(first->getIterator(), block->end(),
                                     [&](const llvm::Instruction& next) { return is_work(next); });
      if (stop != block->end()) {
        if (has_chosen && !barriers_.contains(&*stop))
          starts.insert(block);
        continue;
      }
      for (llvm::BasicBlock* next : llvm::successors(block))
        if (seen.insert(next).second)
          pending.emplace_back(&next->front(), has_chosen || llvm::succ_size(block) > 1);
    }
  }

  const control_flow flow_;
  const shape_analysis shapes_;
  llvm::SmallPtrSet<const llvm::Instruction*, 8> barriers_;
  block_set waiting_;
};

} // namespace

void separate_steering(llvm::Function& body) {
  const work_finder finder(body);
  if (finder.starts.empty() || !finder.tile_stays_together(body))
    return;
  for (llvm::BasicBlock* block : finder.starts) {
    llvm::IRBuilder<> builder(block, block->getFirstInsertionPt());
    primitive::add_barrier(builder);
  }
}

bool only_steers(const llvm::Function& region) {
  // A variable that a thread keeps is saved anew at the head of its loop.
  const auto restores_value = [](const llvm::Instruction& effect) {
    const auto* const store = llvm::dyn_cast<llvm::StoreInst>(&effect);
    const auto* const load =
        store != nullptr ? llvm::dyn_cast<llvm::LoadInst>(store->getValueOperand()) : nullptr;
    return load != nullptr && store->isSimple() &&
           load->getPointerOperand() == store->getPointerOperand();
  };
  return llvm::all_of(llvm::instructions(region), [&](const llvm::Instruction& instruction) {
    return !has_effect(instruction) || restores_value(instruction);
  });
}

} // namespace hcamp::compiler::cpu
