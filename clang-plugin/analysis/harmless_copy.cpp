#include "analysis/harmless_copy.h"

#include <llvm/Analysis/ValueTracking.h>

namespace hcamp::compiler {
namespace {

/// Takes 1 for a divisor that would trap: no thread uses that result.
void defuse(llvm::Instruction& division, llvm::IRBuilder<>& builder) {
  llvm::Type* const type = division.getType();
  llvm::Value* const dividend = builder.CreateFreeze(division.getOperand(0));
  llvm::Value* const divisor = builder.CreateFreeze(division.getOperand(1));
  llvm::Value* traps = builder.CreateIsNull(divisor);
  if (division.getOpcode() == llvm::Instruction::SDiv ||
      division.getOpcode() == llvm::Instruction::SRem) {
    const llvm::APInt least = llvm::APInt::getSignedMinValue(type->getIntegerBitWidth());
    traps = builder.CreateOr(
        traps, builder.CreateAnd(builder.CreateICmpEQ(dividend, builder.getInt(least)),
                                 builder.CreateIsNull(builder.CreateNot(divisor))));
  }
  division.setOperand(0, dividend);
  division.setOperand(1, builder.CreateSelect(traps, llvm::ConstantInt::get(type, 1), divisor));
}

} // namespace

bool has_harmless_copy(const llvm::Instruction& instruction) {
  return !llvm::isa<llvm::PHINode, llvm::LoadInst>(instruction) &&
         (instruction.isIntDivRem() || llvm::isSafeToSpeculativelyExecute(&instruction));
}

llvm::Value* harmless_copy(const llvm::Instruction& instruction, llvm::IRBuilder<>& builder,
                           value_source operand_for) {
  // As in widened code, it is a sum even for a thread that would not have computed it.
  const auto* const bits = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&instruction);
  llvm::Instruction* const copy =
      bits != nullptr && bits->isDisjoint()
          ? llvm::BinaryOperator::CreateAdd(bits->getOperand(0), bits->getOperand(1))
          : instruction.clone();
  copy->dropPoisonGeneratingAnnotations();
  copy->setDebugLoc({});
  for (llvm::Use& operand : copy->operands())
    operand.set(operand_for(operand));
  if (copy->isIntDivRem() && !llvm::isSafeToSpeculativelyExecute(copy))
    defuse(*copy, builder);
  return builder.Insert(copy);
}

} // namespace hcamp::compiler
