#include "targets/cpu/atomics/atomics.h"

#include "lowering/atomic_orders.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace hcamp::compiler::cpu {
namespace {

bool is_often_idle(const llvm::Instruction& atomic) {
  using enum llvm::AtomicRMWInst::BinOp;
  const auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(&atomic);
  return update == nullptr ||
         llvm::is_contained({And, Or, Min, Max, UMin, UMax, FMin, FMax}, update->getOperation());
}

void look_first(llvm::Instruction& atomic) {
  llvm::IRBuilder<> builder(&atomic);
  llvm::Value* const operand = atomic.getOperand(1);
  llvm::LoadInst* const seen = builder.CreateLoad(operand->getType(), atomic.getOperand(0));
  seen->setAtomic(llvm::AtomicOrdering::Acquire);
  // If the operation polls, the load now does.
  seen->copyMetadata(atomic);
  llvm::Value* result = seen;
  llvm::Value* changes = nullptr;
  if (const auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(&atomic)) {
    llvm::Value* const next =
        llvm::buildAtomicRMWValue(update->getOperation(), builder, seen, operand);
    changes = update->isFloatingPointOperation() ? builder.CreateFCmpUNE(next, seen)
                                                 : builder.CreateICmpNE(next, seen);
  } else {
    changes = builder.CreateICmpEQ(seen, operand);
    result = builder.CreateInsertValue(llvm::Constant::getNullValue(atomic.getType()), seen, 0);
  }
  llvm::Instruction* const if_changes = llvm::SplitBlockAndInsertIfThen(changes, &atomic, false);
  builder.SetInsertPoint(&atomic);
  llvm::PHINode* const either = builder.CreatePHI(atomic.getType(), 2);
  atomic.replaceAllUsesWith(either);
  atomic.moveBefore(if_changes);
  either->addIncoming(result, seen->getParent());
  either->addIncoming(&atomic, atomic.getParent());
}

} // namespace

void avoid_locks(llvm::Function& function) {
  llvm::SmallVector<llvm::Instruction*> atomics;
  llvm::copy_if(llvm::make_pointer_range(llvm::instructions(function)), std::back_inserter(atomics),
                llvm::IsaPred<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>);
  // A load could pass such a store, and only the lock keeps them in order.
  const bool has_weak_signal = llvm::any_of(llvm::instructions(function), [](const auto& store) {
    return llvm::isa<llvm::StoreInst>(store) && (store.isVolatile() || store.isAtomic());
  });
  for (llvm::Instruction* atomic : atomics)
    if (llvm::getAtomicSyncScopeID(atomic) != llvm::SyncScope::SingleThread) {
      if (is_often_idle(*atomic) && !atomic->isVolatile() &&
          (!has_weak_signal ||
           ordering_of(*atomic) != llvm::AtomicOrdering::SequentiallyConsistent))
        look_first(*atomic);
    } else if (auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(atomic)) {
      llvm::lowerAtomicRMWInst(update);
    } else {
      llvm::lowerAtomicCmpXchgInst(llvm::cast<llvm::AtomicCmpXchgInst>(atomic));
    }
}

} // namespace hcamp::compiler::cpu
