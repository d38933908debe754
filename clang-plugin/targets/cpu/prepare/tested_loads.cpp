#include "targets/cpu/prepare/tested_loads.h"

#include "ranges/marks.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace hcamp::compiler::cpu {
namespace {

using namespace llvm::PatternMatch;

/// The same address, computed without the clamp of the index that `tested` is or adds to. Null if
/// it has no such clamp.
llvm::Value* without_clamp(llvm::Value* address, llvm::Value* tested, llvm::IRBuilder<>& builder) {
  auto* const step = llvm::dyn_cast<llvm::Instruction>(address);
  if (llvm::Value* index = nullptr;
      match(address, m_CombineOr(m_UMin(m_Value(index), m_Value()),
                                 m_c_SMax(m_SMin(m_Value(index), m_Value()), m_Value()))))
    return ranges::is_range_test(*step) &&
                   match(tested,
                         m_CombineOr(m_Specific(index), m_c_Add(m_Specific(index), m_Value())))
               ? index
               : nullptr;
  if (!llvm::isa_and_nonnull<llvm::GetElementPtrInst, llvm::SExtInst, llvm::ZExtInst>(step))
    return nullptr;
  for (const llvm::Use& operand : llvm::reverse(step->operands()))
    if (llvm::Value* const plain = without_clamp(operand, tested, builder)) {
      llvm::Instruction* const copy = builder.Insert(step->clone());
      copy->setOperand(operand.getOperandNo(), plain);
      return copy;
    }
  return nullptr;
}

void branch_around(llvm::SelectInst& choice) {
  auto* const load = llvm::dyn_cast<llvm::LoadInst>(choice.getTrueValue());
  auto* const test = llvm::dyn_cast<llvm::ICmpInst>(choice.getCondition());
  if (load == nullptr || test == nullptr || test->getPredicate() != llvm::CmpInst::ICMP_ULT ||
      !load->hasOneUse() || !llvm::isa<llvm::Constant>(choice.getFalseValue()) ||
      test->getParent() != load->getParent() || !test->comesBefore(load))
    return;
  llvm::IRBuilder<> builder(load);
  llvm::Value* const address =
      without_clamp(load->getPointerOperand(), test->getOperand(0), builder);
  if (address == nullptr)
    return;
  llvm::BasicBlock* const before = load->getParent();
  llvm::Instruction* const inside = llvm::SplitBlockAndInsertIfThen(
      test, load, /*Unreachable=*/false,
      llvm::MDBuilder(load->getContext()).createLikelyBranchWeights());
  builder.SetInsertPoint(load);
  const auto join = [&](llvm::Value* if_inside, llvm::Value* otherwise) {
    llvm::PHINode* const phi = builder.CreatePHI(if_inside->getType(), 2);
    phi->addIncoming(if_inside, inside->getParent());
    phi->addIncoming(otherwise, before);
    return phi;
  };
  test->replaceUsesOutsideBlock(join(builder.getTrue(), builder.getFalse()), before);
  choice.replaceAllUsesWith(join(load, choice.getFalseValue()));
  choice.eraseFromParent();
  load->moveBefore(inside);
  load->setOperand(0, address);
}

} // namespace

void branch_around_tested_loads(llvm::Function& region) {
  llvm::SmallVector<llvm::SelectInst*> choices;
  for (llvm::Instruction& instruction : llvm::instructions(region))
    if (auto* const choice = llvm::dyn_cast<llvm::SelectInst>(&instruction);
        choice != nullptr && ranges::is_range_test(*choice))
      choices.push_back(choice);
  for (llvm::SelectInst* choice : choices)
    branch_around(*choice);
}

} // namespace hcamp::compiler::cpu
