#include "host/paired_handles.h"

#include "host/library_marks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace hcamp::compiler::host {
namespace {

using call_list = llvm::SmallVector<llvm::Instruction*>;

bool keeps_new_ticket(const llvm::Instruction& instruction) {
  const auto* const store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  const auto* const value =
      store ? llvm::dyn_cast<llvm::Instruction>(store->getValueOperand()) : nullptr;
  return value != nullptr && kind_of(*value) == library_call::acquire;
}

/// The stretch of quiet code in which a handle lives.
struct handle_life {
  call_list releases;
  /// The library's calls that may throw. Their clean-ups may serve other handles too.
  llvm::SmallVector<llvm::InvokeInst*> throwers;
};

class handle_dropper {
public:
  explicit handle_dropper(quiet_code& quiet) : quiet_(quiet) {}

  void try_to_drop(llvm::Instruction& retain) {
    const handle_life life = life_of(retain);
    if (life.releases.empty())
      return;
    for (llvm::InvokeInst* thrower : life.throwers)
      count_around(*thrower, retain, *life.releases.front());
    for (llvm::Instruction* release : life.releases)
      release->eraseFromParent();
    retain.eraseFromParent();
  }

private:
  bool is_harmless(const llvm::Instruction& instruction) {
    const library_call kind = kind_of(instruction);
    return kind == library_call::acquire || kind == library_call::refusal ||
           keeps_new_ticket(instruction) || added_.contains(&instruction) ||
           (quiet_.contains(instruction) &&
            !llvm::isa<llvm::InvokeInst, llvm::ReturnInst, llvm::ResumeInst>(instruction));
  }

  /// Has no releases unless there is one on each path, with only quiet code before it.
  handle_life life_of(llvm::Instruction& retain) {
    handle_life life;
    llvm::SmallPtrSet<llvm::BasicBlock*, 16> entered, left;
    for (call_list starts = {retain.getNextNode()}; !starts.empty();) {
      llvm::Instruction* at = starts.pop_back_val();
      while (is_harmless(*at) && !at->isTerminator())
        at = at->getNextNode();
      if (kind_of(*at) == library_call::release && at->getOperand(0) == retain.getOperand(0)) {
        life.releases.push_back(at);
        continue;
      }
      if (!is_harmless(*at))
        return {};
      if (auto* const thrower = llvm::dyn_cast<llvm::InvokeInst>(at))
        life.throwers.push_back(thrower);
      left.insert(at->getParent());
      for (llvm::BasicBlock* next : llvm::successors(at))
        if (!next->isEHPad() && !llvm::isa<llvm::UnreachableInst>(next->front()) &&
            entered.insert(next).second)
          starts.push_back(&next->front());
    }
    // No path without the handle may lead to one of the releases.
    for (llvm::BasicBlock* block : entered)
      for (llvm::BasicBlock* earlier : llvm::predecessors(block))
        if (!left.contains(earlier))
          return {};
    return entered.contains(retain.getParent()) ? handle_life() : life;
  }

  void count_around(llvm::InvokeInst& thrower, const llvm::Instruction& retain,
                    const llvm::Instruction& release) {
    const auto add = [this](const llvm::Instruction& model, llvm::Instruction& before) {
      llvm::Instruction* const call = model.clone();
      // The model's `nonnull` may hold only where it stands.
      llvm::cast<llvm::CallBase>(call)->setAttributes({});
      call->insertBefore(&before);
      added_.insert(call);
    };
    add(retain, thrower);
    if (thrower.doesNotReturn())
      return;
    llvm::SplitCriticalEdge(&thrower, 0);
    add(release, *thrower.getNormalDest()->getFirstInsertionPt());
  }

  quiet_code& quiet_;
  llvm::SmallPtrSet<const llvm::Instruction*, 16> added_;
};

} // namespace

void drop_paired_handles(llvm::Function& function, quiet_code& quiet) {
  // The latest first, since a handle that is still counted ends the quiet around it.
  call_list retains;
  for (llvm::BasicBlock* block : llvm::post_order(&function))
    for (llvm::Instruction& instruction : llvm::reverse(*block))
      if (kind_of(instruction) == library_call::retain && !instruction.isTerminator())
        retains.push_back(&instruction);
  handle_dropper dropper(quiet);
  for (llvm::Instruction* retain : retains)
    dropper.try_to_drop(*retain);
}

} // namespace hcamp::compiler::host
