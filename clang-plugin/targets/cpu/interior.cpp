#include "targets/cpu/interior.h"

#include "targets/cpu/precomputation.h"
#include "targets/cpu/widen.h"

#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::cpu {
namespace {

/// Compares an index that rises by 1 along the row with a bound that is known in advance.
bool is_border_test(const llvm::ICmpInst& test, const shape_analysis& shapes) {
  const shape left = shapes.of(test.getOperand(0));
  const shape right = shapes.of(test.getOperand(1));
  const shape index = left.is_uniform() ? right : left;
  const std::optional<parameter_set> inputs = inputs_of(test);
  return test.getOperand(0)->getType()->isIntegerTy(32) &&
         (left.is_uniform() || right.is_uniform()) && index.is_linear() && index.stride == 1 &&
         !index.is_guess && inputs && !inputs->test(thread_slot);
}

llvm::Value* lanes_agree(llvm::IRBuilder<>& builder, llvm::CmpInst::Predicate predicate,
                         llvm::Value* first, llvm::Value* bound, unsigned lanes) {
  if (llvm::CmpInst::isEquality(predicate))
    return builder.CreateICmpUGE(builder.CreateSub(bound, first), builder.getInt32(lanes));
  llvm::Value* const last = builder.CreateAdd(first, builder.getInt32(lanes - 1));
  llvm::Value* const rises = llvm::CmpInst::isSigned(predicate)
                                 ? builder.CreateICmpSLT(first, last)
                                 : builder.CreateICmpULT(first, last);
  return builder.CreateAnd(rises, builder.CreateICmpEQ(builder.CreateICmp(predicate, first, bound),
                                                       builder.CreateICmp(predicate, last, bound)));
}

} // namespace

interior find_interior(llvm::Function& region, unsigned lanes) {
  const control_flow flow(region);
  const shape_analysis shapes = analyse_lanes(region, flow);
  interior found;
  for (llvm::Instruction& instruction : llvm::instructions(region))
    if (auto* const test = llvm::dyn_cast<llvm::ICmpInst>(&instruction);
        test != nullptr && is_border_test(*test, shapes))
      found.border_tests.push_back(test);
  const auto diverges = [&](const llvm::BasicBlock& block) { return shapes.diverges(&block); };
  if (found.border_tests.empty() || !flow.loops().empty() || llvm::none_of(region, diverges))
    return {};

  found.agrees = make_evaluator(region, [&](llvm::IRBuilder<>& builder, value_source early) {
    llvm::Value* all = builder.getTrue();
    for (const llvm::ICmpInst* test : found.border_tests) {
      const unsigned index = shapes.of(test->getOperand(0)).is_uniform() ? 1 : 0;
      llvm::Value* const first = early(test->getOperand(index));
      llvm::Value* const bound = early(test->getOperand(1 - index));
      all = builder.CreateAnd(
          builder.CreateFreeze(
              lanes_agree(builder, index == 0 ? test->getPredicate() : test->getSwappedPredicate(),
                          first, bound, lanes)),
          all);
    }
    return builder.CreateZExt(all, builder.getInt32Ty());
  });
  return found;
}

} // namespace hcamp::compiler::cpu
