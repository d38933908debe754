#include "targets/cpu/regions/lone_threads.h"

#include "targets/cpu/thread/precomputation.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::cpu {
namespace {

using namespace llvm::PatternMatch;

/// The only x for which `sum` equals `total`, or null if that is not plain.
llvm::Value* solve_for_x(llvm::Value* sum, llvm::Value* total, llvm::IRBuilder<>& builder) {
  if (sum == builder.GetInsertBlock()->getParent()->getArg(thread_x))
    return total;
  llvm::Value* left = nullptr;
  llvm::Value* right = nullptr;
  const bool adds = match(sum, m_AddLike(m_Value(left), m_Value(right)));
  if (!adds && !(match(sum, m_Or(m_Value(left), m_Value(right))) && match(total, m_Zero())))
    return nullptr;
  if (is_known_in_advance(*left))
    std::swap(left, right);
  if (!is_known_in_advance(*right))
    return nullptr;
  return solve_for_x(left, adds ? builder.CreateSub(total, right) : total, builder);
}

llvm::Value* only_x_that_passes(llvm::Value* condition, bool holds, llvm::IRBuilder<>& builder) {
  llvm::Value* left = nullptr;
  llvm::Value* right = nullptr;
  if (holds ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
            : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
    llvm::Value* const first = only_x_that_passes(left, holds, builder);
    return first != nullptr ? first : only_x_that_passes(right, holds, builder);
  }
  llvm::CmpInst::Predicate predicate{};
  if (!match(condition, m_ICmp(predicate, m_Value(left), m_Value(right))) ||
      predicate != (holds ? llvm::CmpInst::ICMP_EQ : llvm::CmpInst::ICMP_NE))
    return nullptr;
  if (is_known_in_advance(*left))
    std::swap(left, right);
  return is_known_in_advance(*right) ? solve_for_x(left, right, builder) : nullptr;
}

void specialise_side(llvm::BranchInst& guard, unsigned side,
                     const llvm::DominatorTree& dominators) {
  llvm::BasicBlock* const start = guard.getSuccessor(side);
  if (!dominators.dominates({guard.getParent(), start}, start))
    return;
  llvm::IRBuilder<> builder(&guard);
  llvm::Value* const x = only_x_that_passes(guard.getCondition(), side == 0, builder);
  if (x == nullptr)
    return;

  llvm::DenseMap<llvm::Value*, llvm::Value*> copies;
  copies[guard.getFunction()->getArg(thread_x)] = x;
  llvm::SmallVector<llvm::BasicBlock*> guarded;
  dominators.getDescendants(start, guarded);
  for (llvm::BasicBlock* block : guarded)
    for (llvm::Instruction& user : *block)
      for (llvm::Use& operand : user.operands()) {
        if (llvm::isa<llvm::BasicBlock, llvm::MetadataAsValue>(operand) ||
            !dominators.dominates(operand.get(), &guard))
          continue;
        if (const auto inputs = inputs_of(*operand); inputs && inputs->test(thread_x))
          operand.set(recompute(operand, builder, copies));
      }
}

} // namespace

void specialise_lone_threads(llvm::Function& region) {
  const llvm::DominatorTree dominators(region);
  for (llvm::BasicBlock& block : region)
    if (auto* const guard = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
        guard != nullptr && guard->isConditional())
      for (const unsigned side : {0, 1})
        specialise_side(*guard, side, dominators);
}

} // namespace hcamp::compiler::cpu
