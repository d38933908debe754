#include "targets/cpu/finish/finish.h"

#include "ir/primitives.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::cpu {
namespace {

using namespace llvm::PatternMatch;

bool is_mask(const llvm::Value& value) {
  return value.getType()->isVectorTy() && value.getType()->isIntOrIntVectorTy(1);
}

/// LLVM joins the tests for "all" and "none" into a switch, which would need every lane's bit.
void split_mask_switch(llvm::SwitchInst& choice) {
  llvm::Value* mask = nullptr;
  if (!match(choice.getCondition(), m_BitCast(m_Value(mask))) || !is_mask(*mask))
    return;
  choice.setMetadata(llvm::LLVMContext::MD_prof, nullptr);
  while (choice.getNumCases() > 0) {
    auto next = choice.findCaseValue(llvm::cast<llvm::ConstantInt>(
        llvm::Constant::getAllOnesValue(choice.getCondition()->getType())));
    if (next == choice.case_default())
      next = choice.case_begin();
    llvm::BasicBlock* const before = choice.getParent();
    llvm::BasicBlock* const otherwise = before->splitBasicBlock(&choice);
    before->getTerminator()->eraseFromParent();
    llvm::IRBuilder<> builder(before);
    builder.SetCurrentDebugLocation(choice.getDebugLoc());
    builder.CreateCondBr(builder.CreateICmpEQ(choice.getCondition(), next->getCaseValue()),
                         next->getCaseSuccessor(), otherwise,
                         llvm::MDBuilder(choice.getContext()).createBranchWeights(2, 1));
    for (llvm::PHINode& phi : next->getCaseSuccessor()->phis())
      phi.setIncomingBlock(phi.getBasicBlockIndex(otherwise), before);
    choice.removeCase(next);
  }
}

class mask_promoter {
public:
  mask_promoter(llvm::Function& function, unsigned register_lanes)
      : function_(function), builder_(function.getContext()), register_lanes_(register_lanes) {}

  void run() {
    llvm::SmallVector<llvm::Instruction*> original;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function_))
      llvm::append_range(original, llvm::make_pointer_range(*block));
    for (llvm::Instruction* test :
         llvm::make_filter_range(original, llvm::IsaPred<llvm::CmpInst>)) {
      unsigned& bits = compared_bits_[test->getType()];
      bits = std::max<unsigned>(bits, test->getDataLayout().getTypeSizeInBits(
                                          test->getOperand(0)->getType()->getScalarType()));
    }
    for (llvm::Instruction* instruction : original)
      if (is_mask(*instruction))
        promoted_[instruction] = promote(*instruction);
    for (llvm::Instruction* instruction : original) {
      if (auto* const phi = llvm::dyn_cast<llvm::PHINode>(instruction)) {
        if (is_mask(*phi))
          for (const auto& [value, block] : llvm::zip(phi->incoming_values(), phi->blocks()))
            llvm::cast<llvm::PHINode>(promoted_[phi])->addIncoming(promoted(value), block);
      } else if (!test_whole_mask(*instruction)) {
        builder_.SetInsertPoint(instruction);
        for (llvm::Use& operand : instruction->operands())
          if (promoted_.contains(operand))
            operand.set(builder_.CreateIsNeg(promoted(operand)));
      }
    }
  }

private:
  /// Where only bytes or shorts are compared, a mask takes no more registers than they do.
  llvm::Type* promoted_type(const llvm::Value& mask) {
    const unsigned bits = compared_bits_.lookup(mask.getType());
    return mask.getType()->getWithNewBitWidth(bits == 8 || bits == 16 ? bits : 32);
  }

  llvm::Value* extend(llvm::Value* mask) { return builder_.CreateSExt(mask, promoted_type(*mask)); }

  llvm::Value* promoted(llvm::Value* mask) {
    return llvm::isa<llvm::Constant>(mask) ? extend(mask) : promoted_.lookup(mask);
  }

  llvm::Value* spread(llvm::Value* condition, const llvm::Value& like) {
    return builder_.CreateVectorSplat(
        llvm::cast<llvm::VectorType>(like.getType())->getElementCount(),
        builder_.CreateSExt(condition, promoted_type(like)->getScalarType()));
  }

  llvm::Value* promote(llvm::Instruction& mask) {
    builder_.SetInsertPoint(&mask);
    if (llvm::isa<llvm::PHINode>(mask))
      return builder_.CreatePHI(promoted_type(mask), mask.getNumOperands());
    llvm::Value* left = nullptr;
    llvm::Value* right = nullptr;
    if (match(&mask, m_LogicalAnd(m_Value(left), m_Value(right))))
      return builder_.CreateAnd(promoted(left), promoted(right));
    if (match(&mask, m_LogicalOr(m_Value(left), m_Value(right))))
      return builder_.CreateOr(promoted(left), promoted(right));
    if (match(&mask, m_Xor(m_Value(left), m_Value(right))))
      return builder_.CreateXor(promoted(left), promoted(right));
    if (match(&mask, m_Freeze(m_Value(left))))
      return promoted(left);
    if (llvm::Value* choice = nullptr;
        match(&mask, m_Select(m_Value(choice), m_Value(left), m_Value(right)))) {
      llvm::Value* const chosen = is_mask(*choice) ? promoted(choice) : spread(choice, mask);
      return builder_.CreateOr(builder_.CreateAnd(chosen, promoted(left)),
                               builder_.CreateAnd(builder_.CreateNot(chosen), promoted(right)));
    }
    if (llvm::Value* const everywhere = llvm::getSplatValue(&mask))
      return spread(everywhere, mask);
    if (llvm::ArrayRef<int> picks;
        match(&mask, m_Shuffle(m_Value(left), m_Value(right), m_Mask(picks))))
      return builder_.CreateSExtOrTrunc(
          builder_.CreateShuffleVector(promoted(left), promoted(right), picks),
          promoted_type(mask));
    builder_.SetInsertPoint(mask.getNextNode());
    return extend(&mask);
  }

  /// "Any" and "all" fold the mask's registers into one before they leave the vector unit.
  bool test_whole_mask(llvm::Instruction& test) {
    llvm::CmpInst::Predicate predicate{};
    llvm::Value* mask = nullptr;
    const llvm::APInt* bits = nullptr;
    if (!match(&test, m_ICmp(predicate, m_BitCast(m_Value(mask)), m_APInt(bits))))
      return false;
    // The cast came first, and reads the promoted mask by now.
    llvm::Value* lanes = nullptr;
    llvm::CmpInst::Predicate sign{};
    if (!match(mask, m_ICmp(sign, m_Value(lanes), m_Zero())) || sign != llvm::CmpInst::ICMP_SLT ||
        !test.getType()->isIntegerTy() || !lanes->getType()->isIntOrIntVectorTy(32) ||
        !llvm::ICmpInst::isEquality(predicate) || !(bits->isZero() || bits->isAllOnes()) ||
        !llvm::isPowerOf2_32(bits->getBitWidth()))
      return false;
    builder_.SetInsertPoint(&test);
    unsigned width = bits->getBitWidth();
    for (; width > register_lanes_; width /= 2) {
      llvm::Value* const low =
          builder_.CreateShuffleVector(lanes, llvm::createSequentialMask(0, width / 2, 0));
      llvm::Value* const high =
          builder_.CreateShuffleVector(lanes, llvm::createSequentialMask(width / 2, width / 2, 0));
      lanes = bits->isZero() ? builder_.CreateOr(low, high) : builder_.CreateAnd(low, high);
    }
    llvm::Value* const signs =
        builder_.CreateBitCast(builder_.CreateIsNeg(lanes), builder_.getIntNTy(width));
    primitive::replace(test,
                       builder_.CreateICmp(predicate, signs, builder_.getInt(bits->trunc(width))));
    return true;
  }

  llvm::Function& function_;
  llvm::IRBuilder<> builder_;
  unsigned register_lanes_;
  llvm::DenseMap<llvm::Type*, unsigned> compared_bits_; ///< The widest, for each type of mask.
  llvm::DenseMap<llvm::Value*, llvm::Value*> promoted_;
};

} // namespace

void promote_masks(llvm::Function& function, unsigned register_lanes) {
  llvm::SmallVector<llvm::SwitchInst*> switches;
  for (llvm::BasicBlock& block : function)
    if (auto* const choice = llvm::dyn_cast<llvm::SwitchInst>(block.getTerminator()))
      switches.push_back(choice);
  for (llvm::SwitchInst* choice : switches)
    split_mask_switch(*choice);
  mask_promoter(function, register_lanes).run();
}

} // namespace hcamp::compiler::cpu
