#include "targets/cpu/deferred_atomics.h"

#include "targets/cpu/precomputation.h"
#include "targets/cpu/region_analysis.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace hcamp::compiler::cpu {
namespace {

/// Its operand is the number of entries that the table needs.
constexpr llvm::StringLiteral deferral_mark = "hcamp.deferred";

bool may_touch_global_memory(const llvm::Instruction& instruction) {
  if (!instruction.mayReadOrWriteMemory())
    return false;
  if (const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction))
    return call->getCalledOperand()->getName() != primitive::barrier;
  if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction))
    return may_be_global(instruction.getOperand(0));
  const llvm::Value* const address = llvm::getLoadStorePointerOperand(&instruction);
  return address == nullptr || may_be_global(address);
}

bool is_combinable(const llvm::AtomicRMWInst& update) {
  using llvm::AtomicRMWInst;
  return update.use_empty() && !update.isVolatile() && view_of(update.getPointerOperand()) &&
         llvm::is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub, AtomicRMWInst::And,
                             AtomicRMWInst::Or, AtomicRMWInst::Xor, AtomicRMWInst::Max,
                             AtomicRMWInst::Min, AtomicRMWInst::UMax, AtomicRMWInst::UMin},
                            update.getOperation());
}

/// A direct-mapped cache of pending updates. A null address marks a free entry.
class update_table {
public:
  update_table(llvm::Function& entry, const llvm::AtomicRMWInst& model)
      : builder_(&*entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()), model_(model),
        size_(llvm::mdconst::extract<llvm::ConstantInt>(
                  model.getMetadata(deferral_mark)->getOperand(0))
                  ->getZExtValue()),
        addresses_(builder_.CreateAlloca(llvm::ArrayType::get(builder_.getPtrTy(), size_))),
        totals_(builder_.CreateAlloca(llvm::ArrayType::get(model.getType(), size_))) {
    builder_.CreateMemSet(addresses_, builder_.getInt8(0), size_ * sizeof(void*), llvm::Align(8));
  }

  void add(llvm::AtomicRMWInst& update) {
    builder_.SetInsertPoint(&update);
    llvm::Value* const address = update.getPointerOperand();
    llvm::Value* const number = builder_.CreateAnd(
        builder_.CreateUDiv(builder_.CreatePtrToInt(address, builder_.getInt64Ty()),
                            builder_.getInt64(update.getType()->getIntegerBitWidth() / 8)),
        size_ - 1);
    llvm::Instruction* if_held = nullptr;
    llvm::Instruction* if_new = nullptr;
    llvm::SplitBlockAndInsertIfThenElse(builder_.CreateICmpEQ(held_address(number), address),
                                        &update, &if_held, &if_new);
    builder_.SetInsertPoint(if_held);
    const bool subtracts = update.getOperation() == llvm::AtomicRMWInst::Sub;
    builder_.CreateStore(
        llvm::buildAtomicRMWValue(subtracts ? llvm::AtomicRMWInst::Add : update.getOperation(),
                                  builder_, held_total(number), update.getValOperand()),
        total_at(number));
    apply(number, *if_new);
    builder_.SetInsertPoint(if_new);
    builder_.CreateStore(address, address_at(number));
    builder_.CreateStore(update.getValOperand(), total_at(number));
  }

  void apply_all(llvm::Instruction& before) {
    const auto [inside, number] =
        llvm::SplitBlockAndInsertSimpleForLoop(builder_.getInt64(size_), &before);
    apply(number, *inside);
  }

private:
  llvm::Value* address_at(llvm::Value* number) {
    return builder_.CreateInBoundsGEP(builder_.getPtrTy(), addresses_, number);
  }
  llvm::Value* total_at(llvm::Value* number) {
    return builder_.CreateInBoundsGEP(model_.getType(), totals_, number);
  }
  llvm::Value* held_address(llvm::Value* number) {
    return builder_.CreateLoad(builder_.getPtrTy(), address_at(number));
  }
  llvm::Value* held_total(llvm::Value* number) {
    return builder_.CreateLoad(model_.getType(), total_at(number));
  }

  void apply(llvm::Value* number, llvm::Instruction& before) {
    builder_.SetInsertPoint(&before);
    llvm::Value* const address = held_address(number);
    builder_.SetInsertPoint(
        llvm::SplitBlockAndInsertIfThen(builder_.CreateIsNotNull(address), &before, false));
    builder_.CreateAtomicRMW(model_.getOperation(), address, held_total(number), model_.getAlign(),
                             model_.getOrdering());
  }

  llvm::IRBuilder<> builder_;
  const llvm::AtomicRMWInst& model_;
  std::uint64_t size_;
  llvm::Value* addresses_;
  llvm::Value* totals_;
};

} // namespace

void mark_deferrable_atomics(llvm::Function& body) {
  llvm::SmallVector<llvm::AtomicRMWInst*> updates;
  llvm::df_iterator_default_set<llvm::BasicBlock*> later_blocks;
  for (llvm::BasicBlock& block : body) {
    bool follows_update = false;
    for (llvm::Instruction& instruction : block) {
      if (!may_touch_global_memory(instruction))
        continue;
      auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
      if (update != nullptr && is_combinable(*update) &&
          (updates.empty() || update->isSameOperationAs(updates.front()))) {
        updates.push_back(update);
        follows_update = true;
      } else if (follows_update || instruction.isAtomic() || instruction.isVolatile()) {
        return;
      }
    }
    for (llvm::BasicBlock* next : llvm::successors(&block))
      if (follows_update)
        for (const llvm::BasicBlock* later : llvm::depth_first_ext(next, later_blocks))
          for (const llvm::Instruction& instruction : *later)
            if (may_touch_global_memory(instruction) && !instruction.isAtomic())
              return;
  }

  const bool has_fixed_addresses = llvm::all_of(updates, [](const llvm::AtomicRMWInst* update) {
    return inputs_of(*update->getPointerOperand()) == parameter_set().set(argument_block);
  });
  llvm::IRBuilder<> builder(body.getContext());
  llvm::Metadata* const size =
      llvm::ConstantAsMetadata::get(builder.getInt32(has_fixed_addresses ? 16 : 1024));
  for (llvm::AtomicRMWInst* update : updates)
    update->setMetadata(deferral_mark, llvm::MDNode::get(body.getContext(), size));
}

void defer_marked_atomics(llvm::Function& entry) {
  llvm::SmallVector<llvm::AtomicRMWInst*> updates;
  llvm::SmallVector<llvm::Instruction*> returns;
  for (llvm::Instruction& instruction : llvm::instructions(entry))
    if (instruction.hasMetadata(deferral_mark))
      updates.push_back(llvm::cast<llvm::AtomicRMWInst>(&instruction));
    else if (llvm::isa<llvm::ReturnInst>(instruction))
      returns.push_back(&instruction);
  if (updates.empty())
    return;
  update_table table(entry, *updates.front());
  for (llvm::AtomicRMWInst* update : updates)
    table.add(*update);
  for (llvm::Instruction* end : returns)
    table.apply_all(*end);
  // Widening stores each lane's result, which nothing reads.
  for (llvm::AtomicRMWInst* update : updates)
    primitive::replace(*update, llvm::PoisonValue::get(update->getType()));
}

} // namespace hcamp::compiler::cpu
