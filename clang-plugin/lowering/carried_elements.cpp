#include "lowering/carried_elements.h"

#include "ir/primitives.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler {
namespace {

using llvm::Instruction;
using llvm::Value;

class element_carrier {
public:
  element_carrier(const llvm::Loop& loop, llvm::PHINode& index, llvm::SelectInst& choice)
      : loop_(loop), index_(index), choice_(choice), arm_(choice.getTrueValue() == &index ? 2 : 1) {
  }

  void run() {
    llvm::SmallVector<llvm::LoadInst*> loads;
    for (Instruction& step : llvm::make_range(index_.getIterator(), choice_.getIterator()))
      if (auto* const load = llvm::dyn_cast<llvm::LoadInst>(&step))
        loads.push_back(load);
    for (llvm::LoadInst* best : loads)
      for (llvm::LoadInst* candidate : loads)
        if (best != candidate && best->getType() == candidate->getType() &&
            becomes(best->getPointerOperand(), candidate->getPointerOperand()))
          return carry(*best, *candidate);
  }

private:
  /// Whether the first would be the second if the index were that of the candidate.
  bool becomes(Value* value, Value* other, unsigned depth = 6) const {
    using namespace llvm::PatternMatch;
    if (value == &index_ || loop_.isLoopInvariant(value))
      return other == (value == &index_ ? choice_.getOperand(arm_) : value);
    auto* const step = llvm::cast<Instruction>(value);
    auto* const twin = llvm::dyn_cast<Instruction>(other);
    if (twin == nullptr || depth == 0 ||
        llvm::isa<llvm::PHINode, llvm::LoadInst, llvm::FreezeInst>(step) ||
        !(step->isSameOperationAs(twin) ||
          (match(step, m_SExtLike(m_Value())) && match(twin, m_SExtLike(m_Value())))))
      return false;
    const auto pairs_with = [&](auto&& operands) {
      return std::equal(
          step->op_begin(), step->op_end(), operands.begin(),
          [&](Value* part, Value* its_twin) { return becomes(part, its_twin, depth - 1); });
    };
    return pairs_with(twin->operands()) || (step->isBinaryOp() && step->isCommutative() &&
                                            pairs_with(llvm::reverse(twin->operands())));
  }

  /// What the value is in the first iteration.
  Value* at_start(Value* value) const {
    llvm::BasicBlock* const before = loop_.getLoopPreheader();
    if (value == &index_ || loop_.isLoopInvariant(value))
      return value == &index_ ? index_.getIncomingValueForBlock(before) : value;
    Instruction* const copy = llvm::cast<Instruction>(value)->clone();
    for (llvm::Use& operand : copy->operands())
      operand.set(at_start(operand));
    copy->insertBefore(before->getTerminator());
    return copy;
  }

  void carry(llvm::LoadInst& best, llvm::LoadInst& candidate) const {
    llvm::PHINode* const element =
        llvm::PHINode::Create(best.getType(), 2, "", index_.getIterator());
    Instruction* const next = choice_.clone();
    next->mutateType(best.getType());
    next->setOperand(arm_, &candidate);
    next->setOperand(3 - arm_, element);
    next->insertBefore(&choice_);
    element->addIncoming(at_start(&best), loop_.getLoopPreheader());
    element->addIncoming(next, loop_.getHeader());
    primitive::replace(best, element);
  }

  const llvm::Loop& loop_;
  llvm::PHINode& index_;
  llvm::SelectInst& choice_;
  const unsigned arm_; ///< The choice's operand that is the candidate's index.
};

} // namespace

void carry_chosen_elements(kernel_module& kernel) {
  constexpr std::size_t most_instructions = 64;
  const llvm::LoopInfo loops{llvm::DominatorTree(*kernel.body)};
  for (const llvm::Loop* loop : loops.getLoopsInPreorder())
    if (llvm::BasicBlock& body = *loop->getHeader();
        loop->getNumBlocks() == 1 && body.size() <= most_instructions &&
        loop->getLoopPreheader() != nullptr &&
        llvm::none_of(body, std::mem_fn(&llvm::Instruction::mayHaveSideEffects)))
      for (llvm::PHINode& index : body.phis())
        if (auto* const choice =
                llvm::dyn_cast<llvm::SelectInst>(index.getIncomingValueForBlock(&body));
            choice != nullptr && loop->contains(choice) && choice->getCondition() != &index &&
            llvm::is_contained(choice->operands(), &index))
          element_carrier(*loop, index, *choice).run();
}

} // namespace hcamp::compiler
