#include "lowering/division.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler {

void replace_zero_divisors(llvm::Function& function) {
  for (llvm::Instruction& division : llvm::instructions(function)) {
    if (!division.isIntDivRem())
      continue;
    llvm::Value* const divisor = division.getOperand(1);
    if (llvm::isa<llvm::Constant>(divisor) &&
        llvm::isKnownNonZero(divisor, division.getDataLayout()))
      continue;
    division.setOperand(
        1, llvm::IRBuilder<>(&division).CreateBinaryIntrinsic(
               llvm::Intrinsic::umax, divisor, llvm::ConstantInt::get(divisor->getType(), 1)));
  }
}

void wrap_overflowing_quotients(llvm::Function& function) {
  for (llvm::Instruction& division : llvm::instructions(function)) {
    if ((division.getOpcode() != llvm::Instruction::SDiv &&
         division.getOpcode() != llvm::Instruction::SRem) ||
        llvm::isSafeToSpeculativelyExecute(&division))
      continue;
    llvm::IRBuilder<> builder(&division);
    llvm::Type* const type = division.getType();
    llvm::Value* const divisor = division.getOperand(1);
    llvm::Value* const is_lowest = builder.CreateICmpEQ(
        division.getOperand(0),
        llvm::ConstantInt::get(type, llvm::APInt::getSignedMinValue(type->getScalarSizeInBits())));
    llvm::Value* const negates =
        builder.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type));
    division.setOperand(1, builder.CreateSelect(builder.CreateLogicalAnd(negates, is_lowest),
                                                llvm::ConstantInt::get(type, 1), divisor));
  }
}

} // namespace hcamp::compiler
