#include "targets/cpu/finish/finish.h"

#include "targets/cpu/thread/region_analysis.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace hcamp::compiler::cpu {
namespace {

void blend(llvm::IntrinsicInst& store, llvm::Value* scratch, std::uint64_t scratch_bytes) {
  llvm::Value* const values = store.getArgOperand(0);
  const std::uint64_t bytes = store.getDataLayout().getTypeStoreSize(values->getType());
  if (bytes > scratch_bytes)
    return;

  // Inactive lanes may point anywhere, so the masked store stays for vectors that stick out.
  llvm::IRBuilder<> builder(&store);
  llvm::Value* const address = store.getArgOperand(1);
  llvm::Value* const offset =
      builder.CreateSub(builder.CreatePtrToInt(address, builder.getInt64Ty()),
                        builder.CreatePtrToInt(scratch, builder.getInt64Ty()));
  llvm::Value* const is_inside =
      builder.CreateICmpULE(builder.CreateFreeze(offset), builder.getInt64(scratch_bytes - bytes));
  llvm::Instruction* inside = nullptr;
  llvm::Instruction* outside = nullptr;
  llvm::SplitBlockAndInsertIfThenElse(
      is_inside, &store, &inside, &outside,
      llvm::MDBuilder(store.getContext()).createLikelyBranchWeights());
  store.moveBefore(outside);

  builder.SetInsertPoint(inside);
  const llvm::Align alignment =
      llvm::cast<llvm::ConstantInt>(store.getArgOperand(2))->getAlignValue();
  llvm::Value* const old = builder.CreateAlignedLoad(values->getType(), address, alignment);
  builder.CreateAlignedStore(builder.CreateSelect(store.getArgOperand(3), values, old), address,
                             alignment);
}

} // namespace

void blend_scratch_stores(llvm::Function& entry, std::uint64_t scratch_bytes) {
  llvm::Value* const scratch = entry.getArg(2);
  llvm::SmallVector<llvm::IntrinsicInst*> stores;
  for (llvm::Instruction& instruction : llvm::instructions(entry))
    if (auto* const call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
        call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::masked_store &&
        !may_be_global(call->getArgOperand(1)))
      stores.push_back(call);
  for (llvm::IntrinsicInst* store : stores)
    blend(*store, scratch, scratch_bytes);
}

} // namespace hcamp::compiler::cpu
