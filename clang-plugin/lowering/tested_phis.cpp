#include "lowering/tested_phis.h"

#include <llvm/IR/IRBuilder.h>

#include <llvm/Transforms/Utils/Local.h>

namespace hcamp::compiler {
namespace {

class phi_tester {
public:
  phi_tester(llvm::ICmpInst& test, unsigned side, const control_flow& flow,
             const shape_analysis& shapes)
      : test_(test), side_(side), flow_(flow), shapes_(shapes) {}

  /// Whether it is a choice among uniform values that serves nothing but the test.
  bool can_test(const llvm::Value* value) {
    const auto* const phi = llvm::dyn_cast<llvm::PHINode>(value);
    if (shapes_.of(value).is_uniform() || phi == nullptr)
      return shapes_.of(value).is_uniform();
    const auto* const other = llvm::dyn_cast<llvm::Instruction>(test_.getOperand(1 - side_));
    // The other operand must be the same, and at hand, wherever the choice was made.
    const auto has_other = [&](const llvm::BasicBlock* from) {
      return other == nullptr || flow_.dominators().dominates(other, from->getTerminator());
    };
    return phi->hasOneUse() && !flow_.loops().isLoopHeader(phi->getParent()) &&
           llvm::all_of(phi->blocks(), has_other) &&
           llvm::all_of(phi->incoming_values(), [&](llvm::Value* side) { return can_test(side); });
  }

  llvm::Value* test(llvm::Value* value, llvm::Instruction* place) {
    auto* const phi = llvm::dyn_cast<llvm::PHINode>(value);
    if (shapes_.of(value).is_uniform()) {
      llvm::Instruction* const copy = test_.clone();
      copy->setOperand(side_, value);
      copy->insertBefore(place);
      return copy;
    }
    llvm::PHINode* const answer = llvm::IRBuilder<>(phi).CreatePHI(test_.getType(), 0);
    for (const auto& [side, from] : llvm::zip(phi->incoming_values(), phi->blocks()))
      answer->addIncoming(answer->getBasicBlockIndex(from) >= 0
                              ? answer->getIncomingValueForBlock(from)
                              : test(side, from->getTerminator()),
                          from);
    return answer;
  }

private:
  llvm::ICmpInst& test_;
  unsigned side_;
  const control_flow& flow_;
  const shape_analysis& shapes_;
};

} // namespace

void test_before_joins(const control_flow& flow, const shape_analysis& shapes) {
  llvm::SmallVector<std::pair<llvm::ICmpInst*, unsigned>> found;
  for (llvm::BasicBlock* block : flow.order())
    for (llvm::Instruction& step : *block)
      if (auto* const test = llvm::dyn_cast<llvm::ICmpInst>(&step))
        for (const unsigned side : {0, 1})
          if (shapes.of(test->getOperand(side)).is_varying() &&
              shapes.of(test->getOperand(1 - side)).is_uniform() &&
              phi_tester(*test, side, flow, shapes).can_test(test->getOperand(side)))
            found.emplace_back(test, side);
  for (const auto& [test, side] : found) {
    test->replaceAllUsesWith(
        phi_tester(*test, side, flow, shapes).test(test->getOperand(side), test));
    llvm::RecursivelyDeleteTriviallyDeadInstructions(test);
  }
}

} // namespace hcamp::compiler
