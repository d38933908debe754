#include "targets/cpu/prepare/sign_tests.h"

#include "ir/primitives.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::cpu {
namespace {

using namespace llvm::PatternMatch;

llvm::Value* any_is_negative(llvm::IRBuilder<>& builder, llvm::Value* bits) {
  llvm::Value* left = nullptr;
  llvm::Value* right = nullptr;
  if (!match(bits, m_OneUse(m_Or(m_Value(left), m_Value(right)))) ||
      match(bits, m_DisjointOr(m_Value(), m_Value())))
    return builder.CreateIsNeg(bits);
  left = any_is_negative(builder, left);
  return builder.CreateOr(left, any_is_negative(builder, right));
}

} // namespace

void split_sign_tests(llvm::Function& region) {
  for (llvm::Instruction& test : llvm::make_early_inc_range(llvm::instructions(region))) {
    const auto bits = m_Or(m_Value(), m_Value());
    const bool wants_negative =
        match(&test, m_SpecificICmp(llvm::CmpInst::ICMP_SLT, bits, m_Zero()));
    if (!wants_negative &&
        !match(&test, m_SpecificICmp(llvm::CmpInst::ICMP_SGT, bits, m_AllOnes())))
      continue;
    llvm::IRBuilder<> builder(&test);
    llvm::Value* const is_negative = any_is_negative(builder, test.getOperand(0));
    primitive::replace(test, wants_negative ? is_negative : builder.CreateNot(is_negative));
  }
}

} // namespace hcamp::compiler::cpu
