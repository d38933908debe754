#include "targets/cpu/regions/thread_guards.h"

#include "targets/cpu/thread/precomputation.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::cpu {
namespace {

using namespace llvm::PatternMatch;

void add_condition(thread_guard& all, llvm::Value* condition, bool holds) {
  llvm::Value* left = nullptr;
  llvm::Value* right = nullptr;
  if (holds ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
            : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
    add_condition(all, left, holds);
    add_condition(all, right, holds);
  } else {
    all.emplace_back(condition, holds);
  }
}

/// What the block's nearest dominator has tested on the way to it.
thread_guard guard_into(llvm::BasicBlock& block, const llvm::DominatorTree& dominators) {
  thread_guard found;
  llvm::BasicBlock* const above = dominators.getNode(&block)->getIDom()->getBlock();
  const auto* const branch = llvm::dyn_cast<llvm::BranchInst>(above->getTerminator());
  if (branch != nullptr && branch->isConditional() &&
      llvm::is_contained(llvm::successors(above), &block) &&
      dominators.dominates({above, &block}, &block))
    add_condition(found, branch->getCondition(), branch->getSuccessor(0) == &block);
  return found;
}

/// The guard lets only threads with `x < limit`, or `x <= limit`, pass.
struct upper_limit {
  llvm::Value* limit;
  bool is_inclusive;
  bool is_signed;
};

std::optional<upper_limit> limit_from(llvm::Value* condition, bool holds, llvm::Function& region) {
  llvm::Value* right = nullptr;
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

/// What is known in advance of a guard.
struct row_guard {
  std::optional<upper_limit> limit;
  thread_guard conditions;
};

/// An effect without a limit needs the whole row, so it must at least be rare: as after a loop
/// whose guard changes from one iteration to the next.
bool is_worth_bounding(llvm::ArrayRef<row_guard> effects) {
  const auto has_limit = [](const row_guard& effect) { return effect.limit.has_value(); };
  const auto has_moving_limit = [](const row_guard& effect) {
    return effect.limit && !llvm::isa<llvm::Constant>(effect.limit->limit);
  };
  if (!effects.empty() && llvm::all_of(effects, has_limit))
    return true;
  return llvm::any_of(effects, has_moving_limit) &&
         llvm::all_of(effects, [&](const row_guard& effect) {
           return has_limit(effect) || !effect.conditions.empty();
         });
}

llvm::Value* threads_needed(const row_guard& effect, llvm::IRBuilder<>& builder,
                            value_source early) {
  llvm::Value* const most = builder.getInt32(HCAMP_MAX_TILE_THREADS);
  llvm::Value* const none = builder.getInt32(0);
  llvm::Value* count = most;
  if (effect.limit) {
    count = early(effect.limit->limit);
    if (effect.limit->is_signed)
      count = builder.CreateSelect(builder.CreateIsNeg(count), none, count);
    // Clamped first, so that adding 1 cannot wrap.
    count = builder.CreateSelect(builder.CreateICmpULT(count, most), count, most);
    count = builder.CreateAdd(count, builder.getInt32(effect.limit->is_inclusive ? 1 : 0));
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

std::vector<thread_guard> guards_of_effects(llvm::Function& region) {
  const llvm::DominatorTree dominators(region);
  std::vector<thread_guard> effects;
  for (llvm::BasicBlock& block : region) {
    if (llvm::none_of(block, has_effect))
      continue;
    thread_guard& tests = effects.emplace_back();
    for (auto* node = dominators.getNode(&block); node->getIDom() != nullptr;
         node = node->getIDom())
      tests.append(guard_into(*node->getBlock(), dominators));
  }
  return effects;
}

row_bound find_row_bound(llvm::Function& region) {
  std::vector<row_guard> effects;
  for (const thread_guard& tests : guards_of_effects(region)) {
    row_guard& effect = effects.emplace_back();
    for (const auto& [condition, holds] : tests)
      if (const std::optional<upper_limit> limit = limit_from(condition, holds, region))
        effect.limit = limit;
      else if (is_known_in_advance(*condition))
        effect.conditions.emplace_back(condition, holds);
  }
  if (!is_worth_bounding(effects))
    return {};
  row_bound bound;
  bound.evaluate = make_evaluator(region, [&](llvm::IRBuilder<>& builder, value_source early) {
    llvm::Value* count = threads_needed(effects.front(), builder, early);
    for (const row_guard& effect : llvm::drop_begin(effects)) {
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
