#include "targets/nvptx/peepholes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::nvptx {
namespace {

using namespace llvm::PatternMatch;

/// A row times a pitch is one instruction only if both are extended alike, and in that block.
void multiply_narrow_values(llvm::Instruction& product) {
  llvm::Value* left = nullptr;
  llvm::Value* right = nullptr;
  if (!match(&product, m_Mul(m_SExtLike(m_Value(left)), m_SExtLike(m_Value(right)))))
    return;
  llvm::IRBuilder<> builder(&product);
  product.setOperand(0, builder.CreateSExt(left, product.getType()));
  product.setOperand(1, builder.CreateSExt(right, product.getType()));
}

/// Testing a loop's count before its step keeps two counts alive, and needs a move between them.
void compare_next_count(llvm::Instruction& test) {
  llvm::ICmpInst::Predicate predicate{};
  llvm::Value* count = nullptr;
  const llvm::APInt* limit = nullptr;
  if (!match(&test, m_ICmp(predicate, m_Value(count), m_APInt(limit))) ||
      !llvm::isa<llvm::PHINode>(count) || predicate != llvm::ICmpInst::ICMP_ULT ||
      limit->isMaxValue() ||
      !llvm::isKnownNonNegative(count, llvm::SimplifyQuery(test.getDataLayout(), &test)))
    return;
  for (llvm::Value* next : llvm::cast<llvm::PHINode>(count)->incoming_values()) {
    auto* const step = llvm::dyn_cast<llvm::Instruction>(next);
    if (!match(next, m_Add(m_Specific(count), m_One())) || step->getParent() != test.getParent() ||
        !step->comesBefore(&test))
      continue;
    step->setHasNoSignedWrap(false);
    test.setOperand(0, step);
    test.setOperand(1, llvm::ConstantInt::get(count->getType(), *limit + 1));
    return;
  }
}

} // namespace

void apply_peepholes(llvm::Function& entry) {
  for (llvm::Instruction& instruction : llvm::instructions(entry)) {
    multiply_narrow_values(instruction);
    compare_next_count(instruction);
  }
}

} // namespace hcamp::compiler::nvptx
