#include "targets/cpu/widen/guards.h"

#include "targets/cpu/memory/index_pattern.h"

#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::cpu {
namespace {

/// Lets a thread pass if `left` and `right` compare so.
struct guard {
  llvm::CmpInst::Predicate predicate;
  llvm::Value* left;
  llvm::Value* right;

  guard swapped() const { return {llvm::CmpInst::getSwappedPredicate(predicate), right, left}; }
};

class guard_judge {
public:
  guard_judge(wide_builder& builder, const shape_analysis& shapes, value_lookup values_of)
      : builder_(builder), shapes_(shapes), values_of_(values_of) {}

  /// `i < n`: the threads at the two ends tell.
  std::optional<guard_verdict> on_limit(const guard& test) {
    const shape form = shapes_.of(test.left);
    if (!is_exactly_linear(form) || !form.never_wraps || !shapes_.of(test.right).is_uniform() ||
        (llvm::CmpInst::isUnsigned(test.predicate) && !llvm::isa<llvm::Argument>(test.left)))
      return std::nullopt;
    llvm::Value* likeliest = values_of_(test.left).first;
    llvm::Value* least_likely = builder_.CreateAdd(
        likeliest,
        llvm::ConstantInt::getSigned(test.left->getType(), form.stride * (builder_.lanes - 1)));
    const bool low_ones_pass =
        llvm::ICmpInst::isLT(test.predicate) || llvm::ICmpInst::isLE(test.predicate);
    if (low_ones_pass != (form.stride > 0))
      std::swap(likeliest, least_likely);
    llvm::Value* const limit = values_of_(test.right).first;
    return guard_verdict{builder_.CreateICmp(test.predicate, least_likely, limit),
                         builder_.CreateICmp(test.predicate, likeliest, limit)};
  }

  /// `(i ^ d) > i`: the highest bit of `d` tells, which an aligned group shares unless `d` is
  /// small.
  std::optional<guard_verdict> on_partner(const guard& test, llvm::Value* mask) {
    using namespace llvm::PatternMatch;
    llvm::Value* distance = nullptr;
    const shape form = shapes_.of(test.right);
    if (!match(test.left, m_c_Xor(m_Specific(test.right), m_Value(distance))) ||
        !is_exactly_linear(form) || form.stride != 1 || !shapes_.of(distance).is_uniform())
      return std::nullopt;
    llvm::Value* const first = values_of_(test.right).first;
    distance = values_of_(distance).first;
    llvm::Value* const is_mixed = builder_.CreateAnd(
        builder_.CreateIsNotNull(distance),
        builder_.CreateICmpULT(distance, llvm::ConstantInt::get(first->getType(), builder_.lanes)));
    llvm::Value* const first_passes =
        builder_.CreateICmp(test.predicate, builder_.CreateXor(first, distance), first);
    llvm::Value* const is_aligned =
        builder_.CreateIsNull(builder_.CreateAnd(first, builder_.lanes - 1));
    return guard_verdict{
        builder_.CreateAnd({is_aligned, builder_.CreateNot(is_mixed), first_passes}),
        builder_.choose(
            is_aligned, [&] { return builder_.CreateOr(is_mixed, first_passes); },
            [&] { return builder_.any(mask); })};
  }

private:
  wide_builder& builder_;
  const shape_analysis& shapes_;
  value_lookup values_of_;
};

} // namespace

std::optional<guard_verdict> decide_guard(wide_builder& builder, const llvm::BasicBlock& block,
                                          llvm::Value* mask, const shape_analysis& shapes,
                                          value_lookup values_of) {
  const auto* const branch =
      llvm::cast<llvm::BranchInst>(block.getSinglePredecessor()->getTerminator());
  const auto* const test =
      branch->isConditional() ? llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition()) : nullptr;
  if (test == nullptr || !test->isRelational() || builder.rows > 1 ||
      test->getOperand(0)->getType()->getScalarSizeInBits() < 32)
    return std::nullopt;
  const guard written{branch->getSuccessor(0) == &block ? test->getPredicate()
                                                        : test->getInversePredicate(),
                      test->getOperand(0), test->getOperand(1)};
  guard_judge judge(builder, shapes, values_of);
  for (const guard& either_way : {written, written.swapped()}) {
    if (const std::optional<guard_verdict> verdict = judge.on_limit(either_way))
      return verdict;
    if (const std::optional<guard_verdict> verdict = judge.on_partner(either_way, mask))
      return verdict;
  }
  return std::nullopt;
}

} // namespace hcamp::compiler::cpu
