#include "targets/cpu/regions/row_bounds.h"

#include "targets/cpu/thread/precomputation.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::cpu {
namespace {

using namespace llvm::PatternMatch;

/// The guard lets only threads with `x < limit`, or `x <= limit`, pass.
struct upper_limit {
  llvm::Value* limit;
  bool is_inclusive;
  bool is_signed;
};

std::optional<upper_limit> limit_from(llvm::Value* condition, bool holds, llvm::Function& region) {
  llvm::Value* left = nullptr;
  llvm::Value* right = nullptr;
  if (holds ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
            : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
    const std::optional<upper_limit> first = limit_from(left, holds, region);
    return first ? first : limit_from(right, holds, region);
  }
  const auto x = m_Specific(region.getArg(thread_x));
  llvm::CmpInst::Predicate predicate{};
  // `x == 0 && y == 0` arrives as `(x | y) == 0`.
  const bool tests_bits = match(condition, m_ICmp(predicate, m_c_Or(x, m_Value()), m_Value(right)));
  if ((!tests_bits && !match(condition, m_c_ICmp(predicate, x, m_Value(right)))) ||
      !is_known_in_advance(*right))
    return std::nullopt;
  if (!holds)
    predicate = llvm::CmpInst::getInversePredicate(predicate);
  const bool is_signed = llvm::CmpInst::isSigned(predicate);
  if (tests_bits && is_signed)
    return std::nullopt;
  if (llvm::ICmpInst::isLT(predicate))
    return upper_limit{right, false, is_signed};
  if (llvm::ICmpInst::isLE(predicate) || predicate == llvm::CmpInst::ICMP_EQ)
    return upper_limit{right, true, is_signed};
  return std::nullopt;
}

/// What must hold for a thread to reach one of the region's effects.
struct guards {
  llvm::SmallVector<upper_limit, 1> limits;
  /// Conditions that are known in advance, and the values that they need.
  llvm::SmallVector<std::pair<llvm::Value*, bool>, 2> conditions;
};

guards guards_of(llvm::BasicBlock& effect, const llvm::DominatorTree& dominators) {
  guards found;
  for (auto* above = dominators.getNode(&effect)->getIDom(); above; above = above->getIDom()) {
    const auto* const branch = llvm::dyn_cast<llvm::BranchInst>(above->getBlock()->getTerminator());
    for (unsigned side = 0; branch != nullptr && branch->isConditional() && side < 2; ++side) {
      if (!dominators.dominates({above->getBlock(), branch->getSuccessor(side)}, &effect))
        continue;
      if (const auto limit = limit_from(branch->getCondition(), side == 0, *effect.getParent()))
        found.limits.push_back(*limit);
      else if (is_known_in_advance(*branch->getCondition()))
        found.conditions.emplace_back(branch->getCondition(), side == 0);
    }
  }
  return found;
}

/// An effect without a limit needs the whole row, so it must at least be rare: as after a loop
/// whose guard changes from one iteration to the next.
bool is_worth_bounding(llvm::ArrayRef<guards> effects) {
  const auto has_limit = [](const guards& effect) { return !effect.limits.empty(); };
  const auto has_moving_limit = [&](const guards& effect) {
    return has_limit(effect) && !llvm::isa<llvm::Constant>(effect.limits.back().limit);
  };
  if (!effects.empty() && llvm::all_of(effects, has_limit))
    return true;
  return llvm::any_of(effects, has_moving_limit) &&
         llvm::all_of(effects, [&](const guards& effect) {
           return has_limit(effect) || !effect.conditions.empty();
         });
}

llvm::Value* threads_needed(const guards& effect, llvm::IRBuilder<>& builder, value_source early) {
  llvm::Value* const most = builder.getInt32(HCAMP_MAX_TILE_THREADS);
  llvm::Value* const none = builder.getInt32(0);
  llvm::Value* count = most;
  if (!effect.limits.empty()) {
    const upper_limit& guard = effect.limits.back();
    count = early(guard.limit);
    if (guard.is_signed)
      count = builder.CreateSelect(builder.CreateIsNeg(count), none, count);
    // Clamped first, so that adding 1 cannot wrap.
    count = builder.CreateSelect(builder.CreateICmpULT(count, most), count, most);
    count = builder.CreateAdd(count, builder.getInt32(guard.is_inclusive ? 1 : 0));
    if (llvm::isa<llvm::Constant>(count))
      return count;
  }
  // What a region would not have computed may be poison.
  count = builder.CreateFreeze(count);
  for (const auto& [condition, holds] : effect.conditions)
    count = builder.CreateSelect(builder.CreateFreeze(early(condition)), holds ? count : none,
                                 holds ? none : count);
  return count;
}

} // namespace

bool has_effect(const llvm::Instruction& instruction) {
  const llvm::Value* const address = llvm::getLoadStorePointerOperand(&instruction);
  return instruction.mayHaveSideEffects() &&
         (address == nullptr ||
          llvm::getUnderlyingObject(address) != instruction.getFunction()->getArg(kept_after));
}

row_bound find_row_bound(llvm::Function& region) {
  const llvm::DominatorTree dominators(region);
  std::vector<guards> effects;
  for (llvm::BasicBlock& block : region)
    if (llvm::any_of(block, has_effect))
      effects.push_back(guards_of(block, dominators));
  if (!is_worth_bounding(effects))
    return {};
  row_bound bound;
  bound.evaluate = make_evaluator(region, [&](llvm::IRBuilder<>& builder, value_source early) {
    llvm::Value* count = threads_needed(effects.front(), builder, early);
    for (const guards& effect : llvm::drop_begin(effects)) {
      llvm::Value* const other = threads_needed(effect, builder, early);
      count = builder.CreateSelect(builder.CreateICmpULT(count, other), other, count);
    }
    if (const auto* const known = llvm::dyn_cast<llvm::ConstantInt>(count))
      bound.constant = known->getZExtValue();
    return count;
  });
  return bound;
}

} // namespace hcamp::compiler::cpu
