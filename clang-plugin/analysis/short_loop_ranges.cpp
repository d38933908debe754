/// \file
/// The part of value_ranges that goes through a short loop iteration by iteration.
///
/// That keeps the relation between two counters, as in a tree whose stride doubles while the number
/// of its threads halves.
#include "analysis/value_ranges.h"

namespace hcamp::compiler::ranges {

/// For each iteration, `given` and what the counters then are. Empty if the loop may run longer.
const std::vector<const fact*>& value_ranges::iterations_after(const fact* given,
                                                               const llvm::Loop& loop) {
  constexpr unsigned most_iterations = 32;
  const auto [entry, is_new] = iterations_.try_emplace({given, &loop});
  llvm::BasicBlock* const header = loop.getHeader();
  llvm::BasicBlock* const before = loop.getLoopPredecessor();
  llvm::BasicBlock* const latch = loop.getLoopLatch();
  if (!is_new || before == nullptr || latch == nullptr)
    return entry->second;

  std::vector<const fact*> all;
  while (all.size() <= most_iterations) {
    const fact* const then = all.empty() ? given : facts_.along(all.back(), header, latch, header);
    if (!all.empty() && steps_[possibility(then, all.back())].in_any_launch.is_empty())
      return entry->second = std::move(all);
    const fact* next = given;
    for (llvm::PHINode& phi : header->phis())
      if (phi.getType()->isIntegerTy() && bits_of(&phi) <= 64)
        next = facts_.supposing(
            next, phi, {of(phi.getIncomingValueForBlock(all.empty() ? before : latch), then)});
    if (next == given)
      break;
    all.push_back(next);
  }
  return entry->second;
}

std::optional<step> value_ranges::in_each_iteration(llvm::Instruction& value, const fact* known) {
  // Any more, and facts_after might leave out a counter.
  constexpr unsigned most_facts = 24;
  const llvm::SmallVector<const fact*> facts = facts_after(nullptr, known);
  llvm::SmallVector<const llvm::Loop*> around;
  for (const llvm::Loop* loop = loops_.getLoopFor(value.getParent());
       loop != nullptr && facts.size() <= most_facts; loop = loop->getParentLoop())
    around.push_back(loop);

  for (const llvm::Loop* loop : llvm::reverse(around)) {
    const auto is_inside = [&](const llvm::Value* side) {
      const auto* const instruction = llvm::dyn_cast_or_null<llvm::Instruction>(side);
      return instruction != nullptr && loop->contains(instruction);
    };
    const auto* const first = llvm::find_if(
        facts, [&](const fact* next) { return is_inside(next->left) || is_inside(next->right); });
    if (std::any_of(first, facts.end(),
                    [&](const fact* next) { return next->supposed && is_inside(next->left); }))
      continue;
    const auto& iterations =
        iterations_after(first != facts.end() ? (*first)->earlier : known, *loop);
    if (iterations.empty())
      continue;
    step range = steps_.none();
    for (const fact* iteration : iterations) {
      const fact* then = iteration;
      for (const fact* next : llvm::make_range(first, facts.end()))
        then = facts_.again(then, *next);
      const step found = of(&value, then);
      range = steps_.either(range, steps_.provided(found, possibility(then, iteration)));
    }
    return range;
  }
  return std::nullopt;
}

} // namespace hcamp::compiler::ranges
