#include "targets/nvptx/local_atomics.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace hcamp::compiler::nvptx {
namespace {

bool may_update_local(const llvm::Instruction& update) {
  if (!llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(update))
    return false;
  llvm::SmallVector<const llvm::Value*> origins;
  llvm::getUnderlyingObjects(update.getOperand(0), origins, nullptr, /*MaxLookup=*/0);
  return llvm::any_of(origins, [](const llvm::Value* origin) {
    const auto* const source = llvm::dyn_cast<llvm::Instruction>(origin);
    return source != nullptr && !source->hasMetadata(llvm::LLVMContext::MD_invariant_load);
  });
}

void add_plain_twin(llvm::Instruction& update) {
  llvm::IRBuilder<> builder(&update);
  llvm::Value* const is_local =
      builder.CreateIntrinsic(llvm::Intrinsic::nvvm_isspacep_local, {}, {update.getOperand(0)});
  llvm::Instruction* if_local = nullptr;
  llvm::Instruction* otherwise = nullptr;
  llvm::SplitBlockAndInsertIfThenElse(is_local, &update, &if_local, &otherwise);
  builder.SetInsertPoint(&update);
  llvm::PHINode* const result = builder.CreatePHI(update.getType(), 2);
  update.replaceAllUsesWith(result);
  update.moveBefore(otherwise);
  llvm::Instruction* const twin = update.clone();
  twin->insertBefore(if_local);
  result->addIncoming(&update, update.getParent());
  result->addIncoming(twin, twin->getParent());
  if (auto* const exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(twin))
    llvm::lowerAtomicCmpXchgInst(exchange);
  else
    llvm::lowerAtomicRMWInst(llvm::cast<llvm::AtomicRMWInst>(twin));
}

} // namespace

void lower_local_atomics(llvm::Function& body) {
  if (llvm::none_of(llvm::instructions(body), [](const llvm::Instruction& instruction) {
        const auto* const local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        return local != nullptr && !llvm::isAllocaPromotable(local);
      }))
    return;
  for (llvm::Instruction* update : llvm::to_vector(llvm::make_pointer_range(
           llvm::make_filter_range(llvm::instructions(body), may_update_local))))
    add_plain_twin(*update);
}

} // namespace hcamp::compiler::nvptx
