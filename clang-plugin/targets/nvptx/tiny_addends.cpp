#include "targets/nvptx/tiny_addends.h"

#include "analysis/accesses.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace hcamp::compiler::nvptx {
namespace {

/// From this size on, a subnormal number is less than half the addend's last place, and a sum is a
/// multiple of a normal number.
constexpr float least_safe_addend = 0x1p-101F;

bool may_flush(const llvm::Instruction& instruction) {
  const auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  return update != nullptr && update->getOperation() == llvm::AtomicRMWInst::FAdd &&
         update->getType()->isFloatTy() && may_be_global(update->getPointerOperand());
}

/// A zero changes only -0, so no thread need wait for memory. Gives where other addends go on.
llvm::Instruction* add_zero_blindly(const llvm::AtomicRMWInst& update, llvm::Instruction& place) {
  llvm::IRBuilder<> builder(&place);
  llvm::Value* const addend = update.getOperand(1);
  llvm::Instruction* if_zero = nullptr;
  llvm::Instruction* otherwise = nullptr;
  llvm::SplitBlockAndInsertIfThenElse(
      builder.CreateFCmpOEQ(addend, llvm::ConstantFP::getZero(addend->getType())), &place, &if_zero,
      &otherwise);
  builder.SetInsertPoint(if_zero);
  builder.CreateAtomicCmpXchg(update.getOperand(0),
                              builder.getInt32(std::bit_cast<std::uint32_t>(-0.0F)),
                              builder.CreateBitCast(addend, builder.getInt32Ty()),
                              update.getAlign(), update.getOrdering(), update.getOrdering());
  return otherwise;
}

/// Most tiny addends leave the sum as it is. They cost only a load.
void add_exact_twin(llvm::AtomicRMWInst& update) {
  llvm::IRBuilder<> builder(&update);
  llvm::Value* const address = update.getPointerOperand();
  llvm::Value* const addend = update.getValOperand();
  llvm::Type* const word = builder.getInt32Ty();
  llvm::Instruction* if_tiny = nullptr;
  llvm::Instruction* otherwise = nullptr;
  llvm::SplitBlockAndInsertIfThenElse(
      builder.CreateFCmpOLT(builder.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, addend),
                            llvm::ConstantFP::get(addend->getType(), least_safe_addend)),
      &update, &if_tiny, &otherwise,
      llvm::MDBuilder(update.getContext()).createUnlikelyBranchWeights());
  const bool is_blind = update.use_empty();
  builder.SetInsertPoint(&update);
  llvm::PHINode* const result = is_blind ? nullptr : builder.CreatePHI(update.getType(), 3);
  if (is_blind)
    if_tiny = add_zero_blindly(update, *if_tiny);
  else
    update.replaceAllUsesWith(result);
  update.moveBefore(otherwise);

  llvm::BasicBlock* const look = if_tiny->getParent();
  llvm::BasicBlock* const done = look->getSingleSuccessor();
  llvm::BasicBlock* const exchange =
      llvm::BasicBlock::Create(update.getContext(), "", update.getFunction(), done);
  if_tiny->eraseFromParent();
  builder.SetInsertPoint(look);
  llvm::Value* const seen = builder.CreateLoad(word, address, /*isVolatile=*/true);
  llvm::Value* const earlier = builder.CreateBitCast(seen, addend->getType());
  llvm::Value* const sum = builder.CreateBitCast(builder.CreateFAdd(earlier, addend), word);
  builder.CreateCondBr(builder.CreateICmpEQ(sum, seen), done, exchange);
  builder.SetInsertPoint(exchange);
  llvm::Value* const outcome = builder.CreateAtomicCmpXchg(
      address, seen, sum, update.getAlign(), update.getOrdering(), update.getOrdering());
  builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), done, look);
  if (is_blind)
    return;
  result->addIncoming(&update, update.getParent());
  result->addIncoming(earlier, look);
  result->addIncoming(earlier, exchange);
}

} // namespace

void add_tiny_addends_exactly(llvm::Function& body) {
  for (llvm::Instruction* update : llvm::to_vector(
           llvm::make_pointer_range(llvm::make_filter_range(llvm::instructions(body), may_flush))))
    add_exact_twin(llvm::cast<llvm::AtomicRMWInst>(*update));
}

} // namespace hcamp::compiler::nvptx
