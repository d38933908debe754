#include "ranges/tested_loads.h"

#include "ranges/marks.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace hcamp::compiler::ranges {
namespace {

using namespace llvm::PatternMatch;

struct unclamped {
  llvm::Value* address = nullptr;
  llvm::Value* index = nullptr;
};

/// The same address, computed without the clamp of the index that `tested` is or adds to. Null if
/// it has no such clamp.
unclamped without_clamp(llvm::Value* address, llvm::Value* tested, llvm::IRBuilder<>& builder) {
  auto* const step = llvm::dyn_cast<llvm::Instruction>(address);
  if (llvm::Value* index = nullptr;
      match(address, m_CombineOr(m_UMin(m_Value(index), m_Value()),
                                 m_c_SMax(m_SMin(m_Value(index), m_Value()), m_Value()))))
    return is_range_test(*step) && match(tested, m_CombineOr(m_Specific(index),
                                                             m_c_Add(m_Specific(index), m_Value())))
               ? unclamped{index, index}
               : unclamped{};
  if (!llvm::isa_and_nonnull<llvm::GetElementPtrInst, llvm::SExtInst, llvm::ZExtInst>(step))
    return {};
  for (const llvm::Use& operand : llvm::reverse(step->operands()))
    if (const unclamped plain = without_clamp(operand, tested, builder); plain.address) {
      llvm::Instruction* const copy = builder.Insert(step->clone());
      copy->setOperand(operand.getOperandNo(), plain.address);
      return {copy, plain.index};
    }
  return {};
}

void branch_around(llvm::SelectInst& choice) {
  auto* const load = llvm::dyn_cast<llvm::LoadInst>(choice.getTrueValue());
  auto* const test = llvm::dyn_cast<llvm::ICmpInst>(choice.getCondition());
  if (load == nullptr || test == nullptr || test->getPredicate() != llvm::CmpInst::ICMP_ULT ||
      !load->hasOneUse() || !llvm::isa<llvm::Constant>(choice.getFalseValue()) ||
      test->getParent() != load->getParent() || !test->comesBefore(load))
    return;
  llvm::IRBuilder<> builder(load);
  const unclamped plain = without_clamp(load->getPointerOperand(), test->getOperand(0), builder);
  if (plain.address == nullptr)
    return;
  // An index is seldom negative, so the usual way need not allow for that.
  llvm::Value* limit = test->getOperand(1);
  if (llvm::Value* below = nullptr;
      test->getOperand(0) != plain.index &&
      match(test->getOperand(0), m_c_Add(m_Specific(plain.index), m_Value(below))))
    limit = builder.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, limit, below);
  llvm::Instruction* usual = nullptr;
  llvm::Instruction* rare = nullptr;
  llvm::SplitBlockAndInsertIfThenElse(
      builder.CreateICmpULT(plain.index, limit), load, &usual, &rare,
      llvm::MDBuilder(load->getContext()).createLikelyBranchWeights());
  llvm::BasicBlock* const after = load->getParent();
  const auto move_aside = [&](llvm::Instruction& slow, llvm::Value* quick) {
    slow.moveBefore(rare);
    llvm::PHINode* const phi = llvm::PHINode::Create(slow.getType(), 2, "", after->begin());
    slow.replaceAllUsesWith(phi);
    phi->addIncoming(quick, usual->getParent());
    phi->addIncoming(&slow, rare->getParent());
  };
  llvm::Instruction* const quick = load->clone();
  quick->insertBefore(usual);
  quick->setOperand(0, plain.address);
  load->moveBefore(rare);
  move_aside(choice, quick);
  // The failures so far change only on the rare way.
  for (llvm::User* user : llvm::to_vector(test->users())) {
    auto* const both = llvm::cast<llvm::Instruction>(user);
    llvm::Value* so_far = nullptr;
    const auto is_before = [&](const llvm::Value* value) {
      return !llvm::isa<llvm::PHINode>(value) &&
             llvm::cast<llvm::Instruction>(value)->getParent() == test->getParent();
    };
    if (match(both, m_c_And(m_Specific(test), m_Value(so_far))) && is_before(both) &&
        llvm::none_of(both->users(), is_before))
      move_aside(*both, so_far);
  }
}

} // namespace

void branch_around_tested_loads(llvm::Function& region) {
  llvm::SmallVector<llvm::SelectInst*> choices;
  for (llvm::Instruction& instruction : llvm::instructions(region))
    if (auto* const choice = llvm::dyn_cast<llvm::SelectInst>(&instruction);
        choice != nullptr && is_range_test(*choice))
      choices.push_back(choice);
  for (llvm::SelectInst* choice : choices)
    branch_around(*choice);
}

} // namespace hcamp::compiler::ranges
