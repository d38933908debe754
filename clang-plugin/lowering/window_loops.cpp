#include "lowering/window_loops.h"

#include "ir/primitives.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler {
namespace {

/// Sees an `int` as an origin plus an offset that all threads share. Sums must not overflow.
class offset_finder {
public:
  offset_finder(llvm::Function& region, shape_map position)
      : flow_(region), shapes_(flow_, std::move(position)) {}

  bool has_common_origin(const llvm::ICmpInst& test) const {
    llvm::Value* const left = test.getOperand(0);
    const auto is_not_negative = [&](const llvm::Value* side) {
      return llvm::isKnownNonNegative(side, test.getDataLayout());
    };
    return left->getType()->isIntegerTy(32) && !shapes_.of(left).is_uniform() &&
           origin_of(left) == origin_of(test.getOperand(1)) &&
           (!test.isUnsigned() || llvm::all_of(test.operand_values(), is_not_negative));
  }

  /// In 64 bits, where it is exact.
  llvm::Value* offset_of(llvm::Value* value) {
    llvm::Type* const type = llvm::Type::getInt64Ty(value->getContext());
    if (llvm::Value* const known = offsets_.lookup(value))
      return known;
    llvm::Value* const before = step_back(value);
    if (before == nullptr)
      return llvm::Constant::getNullValue(type);
    auto* const step = llvm::cast<llvm::Instruction>(value);
    llvm::IRBuilder<> builder(step);
    if (const auto* const counter = llvm::dyn_cast<llvm::PHINode>(step)) {
      llvm::PHINode* const offset = builder.CreatePHI(type, 2);
      offsets_[value] = offset;
      for (const auto& [incoming, block] : llvm::zip(counter->incoming_values(), counter->blocks()))
        offset->addIncoming(offset_of(incoming), block);
      return offset;
    }
    llvm::Value* const earlier = offset_of(before);
    llvm::Value* const amount =
        builder.CreateSExt(step->getOperand(step->getOperand(0) == before ? 1 : 0), type);
    return offsets_[value] = step->getOpcode() == llvm::Instruction::Sub
                                 ? builder.CreateNSWSub(earlier, amount)
                                 : builder.CreateNSWAdd(earlier, amount);
  }

private:
  /// What the value adds a uniform amount to. Null if it is no such sum.
  llvm::Value* summand_of(llvm::Value* value) const {
    const auto* const sum = llvm::dyn_cast<llvm::BinaryOperator>(value);
    if (sum == nullptr || shapes_.of(sum).is_uniform())
      return nullptr;
    const auto* const bits = llvm::dyn_cast<llvm::PossiblyDisjointInst>(sum);
    const bool adds = bits != nullptr
                          ? bits->isDisjoint()
                          : sum->getOpcode() == llvm::Instruction::Add && sum->hasNoSignedWrap();
    const bool subtracts = sum->getOpcode() == llvm::Instruction::Sub && sum->hasNoSignedWrap();
    if ((adds || subtracts) && shapes_.of(sum->getOperand(1)).is_uniform())
      return sum->getOperand(0);
    return adds && shapes_.of(sum->getOperand(0)).is_uniform() ? sum->getOperand(1) : nullptr;
  }

  /// The same, or the start of a loop's counter.
  llvm::Value* step_back(llvm::Value* value) const {
    const auto* const counter = llvm::dyn_cast<llvm::PHINode>(value);
    if (counter == nullptr || !flow_.loops().isLoopHeader(counter->getParent()))
      return summand_of(value);
    const llvm::Loop& loop = *flow_.loop_of(counter->getParent());
    return summand_of(counter->getIncomingValueForBlock(loop.getLoopLatch())) == counter
               ? counter->getIncomingValueForBlock(loop.getLoopPreheader())
               : nullptr;
  }

  llvm::Value* origin_of(llvm::Value* value) const {
    while (llvm::Value* const before = step_back(value))
      value = before;
    return value;
  }

  const control_flow flow_;
  const shape_analysis shapes_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> offsets_;
};

} // namespace

void compare_offsets(llvm::Function& region, shape_map position) {
  offset_finder finder(region, std::move(position));
  llvm::SmallVector<llvm::ICmpInst*> tests;
  for (llvm::Instruction& instruction : llvm::instructions(region))
    if (auto* const test = llvm::dyn_cast<llvm::ICmpInst>(&instruction);
        test != nullptr && finder.has_common_origin(*test))
      tests.push_back(test);
  for (llvm::ICmpInst* test : tests) {
    llvm::Value* const left = finder.offset_of(test->getOperand(0));
    llvm::Value* const right = finder.offset_of(test->getOperand(1));
    primitive::replace(*test,
                       llvm::IRBuilder<>(test).CreateICmp(test->getSignedPredicate(), left, right));
  }
}

} // namespace hcamp::compiler
