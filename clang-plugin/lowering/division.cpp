#include "lowering/division.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler {
namespace {

void wrap_quotients(llvm::Function& function, bool only_of_constants) {
  for (llvm::Instruction& division : llvm::instructions(function)) {
    if ((division.getOpcode() != llvm::Instruction::SDiv &&
         division.getOpcode() != llvm::Instruction::SRem) ||
        llvm::isSafeToSpeculativelyExecute(&division))
      continue;
    llvm::IRBuilder<> builder(&division);
    llvm::Type* const type = division.getType();
    llvm::Value* const dividend = division.getOperand(0);
    llvm::Value* const divisor = division.getOperand(1);
    const llvm::APInt lowest = llvm::APInt::getSignedMinValue(type->getScalarSizeInBits());
    llvm::Value* const negates =
        builder.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type));
    llvm::Value* overflows = builder.CreateLogicalAnd(
        negates, builder.CreateICmpEQ(dividend, llvm::ConstantInt::get(type, lowest)));
    if (only_of_constants)
      overflows = builder.CreateSelect(
          builder.CreateIntrinsic(llvm::Intrinsic::is_constant, type, dividend), overflows,
          llvm::Constant::getNullValue(overflows->getType()));
    division.setOperand(1,
                        builder.CreateSelect(overflows, llvm::ConstantInt::get(type, 1), divisor));
  }
}

} // namespace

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

void wrap_overflowing_quotients(llvm::Function& function) { wrap_quotients(function, false); }

void wrap_quotients_of_constants(llvm::Function& function) { wrap_quotients(function, true); }

} // namespace hcamp::compiler
