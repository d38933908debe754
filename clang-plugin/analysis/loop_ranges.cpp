/// \file
/// The part of value_ranges that bounds what a loop carries from one iteration to the next.
///
/// It guesses a range from the start and the loop's tests. The guess holds if an iteration that
/// starts within it also ends within it, which a step of the proof checks.
#include "analysis/value_ranges.h"

#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::ranges {
namespace {

using namespace llvm::PatternMatch;

enum class trend : std::uint8_t { rises, falls, alternates };

/// Whether the value is the phi itself or has nothing to do with it, as for the place of a minimum.
bool keeps_or_replaces(const llvm::Value* value, const llvm::PHINode& phi, unsigned depth = 4) {
  const auto* const step = llvm::dyn_cast<llvm::Instruction>(value);
  if (step == nullptr || (llvm::isa<llvm::PHINode>(step) && step->getParent() == phi.getParent()))
    return true;
  if (!llvm::isa<llvm::SelectInst, llvm::PHINode>(step))
    return !llvm::is_contained(step->operands(), &phi);
  return depth > 0 && llvm::all_of(step->operands(), [&](const llvm::Value* operand) {
           return keeps_or_replaces(operand, phi, depth - 1);
         });
}

bool follows_from(const llvm::Value* value, const llvm::PHINode& phi, unsigned depth = 5) {
  const auto* const step = llvm::dyn_cast<llvm::Instruction>(value);
  if (step == nullptr || llvm::isa<llvm::CmpInst, llvm::LoadInst>(step) ||
      (llvm::isa<llvm::PHINode>(step) && step->getParent() == phi.getParent()))
    return step == &phi;
  return depth > 0 && llvm::any_of(step->operands(), [&](const llvm::Value* operand) {
           return follows_from(operand, phi, depth - 1);
         });
}

trend trend_of(llvm::PHINode& phi, const llvm::Loop& loop) {
  const llvm::BasicBlock* const latch = loop.getLoopLatch();
  llvm::Value* const next = phi.getIncomingValueForBlock(
      latch != nullptr ? latch : *llvm::find_if(phi.blocks(), [&](const llvm::BasicBlock* from) {
        return loop.contains(from);
      }));
  const auto self = m_Specific(&phi);
  if (match(next, m_Add(self, m_Negative())) || match(next, m_Sub(self, m_Value())) ||
      match(next, m_Shr(self, m_Value())) || match(next, m_IDiv(self, m_Value())))
    return trend::falls;
  return match(next, m_Xor(self, m_Value())) || match(next, m_Sub(m_Value(), self)) ||
                 (llvm::isa<llvm::SelectInst, llvm::PHINode>(next) && keeps_or_replaces(next, phi))
             ? trend::alternates
             : trend::rises;
}

} // namespace

step value_ranges::of_counter(llvm::PHINode& phi, const llvm::Loop& loop) {
  const bool is_pointer = phi.getType()->isPointerTy();
  const key request{&phi, nullptr, is_pointer ? memory_ : 0};
  // Meanwhile, whatever depends on the counter knows nothing of it.
  if (const auto [entry, is_new] = counters_.try_emplace(request, steps_.any(bits_of(&phi)));
      !is_new)
    return entry->second;
  const std::optional<step> bracketed = by_bracket(phi, loop);
  step range = bracketed ? *bracketed : by_tests(phi, loop);
  counters_[request] = range;
  if (const std::optional<step> counted = by_iterations(phi, loop, !steps_[range].is_open()))
    range = steps_.combine(HCAMP_RANGE_EQUAL, 64, range, *counted);
  steps_.note_loop(range);
  return counters_[request] = range;
}

step value_ranges::on_entry(llvm::PHINode& phi, const llvm::Loop& loop) {
  const llvm::BasicBlock* const above = dominators_[loop.getHeader()]->getIDom()->getBlock();
  return over_edges(phi, facts_.in(above), above,
                    [&](const llvm::BasicBlock* from) { return !loop.contains(from); });
}

step value_ranges::after_iteration(llvm::PHINode& phi, const llvm::Loop& loop,
                                   const fact* supposed) {
  const step start = on_entry(phi, loop);
  return steps_.either(
      start, over_edges(phi, supposed, loop.getHeader(),
                        [&](const llvm::BasicBlock* from) { return loop.contains(from); }));
}

/// For the two ends of a binary search, which follow from each other and stay between their starts.
/// A guess that a launch could refute would cost more than the tests that it spares.
std::optional<step> value_ranges::by_bracket(llvm::PHINode& phi, const llvm::Loop& loop) {
  const llvm::BasicBlock* const latch = loop.getLoopLatch();
  const auto phis = loop.getHeader()->phis();
  constexpr unsigned most_phis = 8;
  if (latch == nullptr || !phi.getType()->isIntegerTy() || llvm::hasNItemsOrMore(phis, most_phis))
    return std::nullopt;
  const auto other = llvm::find_if(phis, [&](const llvm::PHINode& each) {
    return &each != &phi && each.getType() == phi.getType() &&
           follows_from(each.getIncomingValueForBlock(latch), phi) &&
           follows_from(phi.getIncomingValueForBlock(latch), each);
  });
  if (other == phis.end())
    return std::nullopt;
  const step start = on_entry(phi, loop);
  const step guess = steps_.either(start, on_entry(*other, loop));
  if (steps_[guess].depends_on_launch || steps_[guess].positions != 0 || steps_[guess].is_open())
    return std::nullopt;
  const fact* const supposed = facts_.supposing(
      facts_.supposing(facts_.in(loop.getHeader()), phi, {guess}), *other, {guess});
  const step own = after_iteration(phi, loop, supposed);
  const step both = steps_.either(own, after_iteration(*other, loop, supposed));
  return steps_.always_within(both, steps_[guess].in_any_launch) ? std::optional(own)
                                                                 : std::nullopt;
}

step value_ranges::by_tests(llvm::PHINode& phi, const llvm::Loop& loop) {
  const unsigned bits = bits_of(&phi);
  const step start = on_entry(phi, loop);
  const auto after = [&](fact::hypothesis supposed) {
    return after_iteration(phi, loop, facts_.supposing(facts_.in(loop.getHeader()), phi, supposed));
  };
  const step from_anything = after({steps_.any(bits)});
  if (!steps_[from_anything].is_open())
    return from_anything;
  step guess = 0;
  if (const trend course = trend_of(phi, loop); course == trend::alternates) {
    guess = after({start});
  } else {
    const bool rises = course == trend::rises;
    const step limited =
        after({steps_.any(bits), rises ? llvm::CmpInst::ICMP_SLT : llvm::CmpInst::ICMP_SGT});
    guess =
        steps_.combine(rises ? HCAMP_RANGE_AT_LEAST : HCAMP_RANGE_AT_MOST, bits, limited, start);
  }
  return steps_.combine(HCAMP_RANGE_WITHIN, bits, after({guess}), guess);
}

/// What each iteration adds, if the loop does not change that.
std::optional<step> value_ranges::increment_of(llvm::PHINode& phi, const llvm::Loop& loop) {
  const llvm::BasicBlock* const latch = loop.getLoopLatch();
  if (latch == nullptr)
    return std::nullopt;
  auto* const next = llvm::dyn_cast<llvm::Instruction>(phi.getIncomingValueForBlock(latch));
  if (next == nullptr || llvm::count(next->operands(), &phi) != 1 ||
      !llvm::all_of(next->operands(), [&](const llvm::Value* operand) {
        return operand == &phi || loop.isLoopInvariant(operand);
      }))
    return std::nullopt;
  const fact* const known = facts_.in(loop.getHeader());
  llvm::Value* other = nullptr;
  if (const auto* const address = llvm::dyn_cast<llvm::GEPOperator>(next))
    return of_address(*address, steps_.constant(0), known);
  if (match(next, m_c_Add(m_Specific(&phi), m_Value(other))))
    return of(other, known);
  if (match(next, m_Sub(m_Specific(&phi), m_Value(other))))
    return steps_.combine(HCAMP_RANGE_SUBTRACT, 64, steps_.constant(0), of(other, known));
  return std::nullopt;
}

/// How many iterations have gone before, if the counter is bounded and moves in even steps.
std::optional<step> value_ranges::iterations_of(llvm::PHINode& counter, const llvm::Loop& loop) {
  if (!counter.getType()->isIntegerTy(32) && !counter.getType()->isIntegerTy(64))
    return std::nullopt;
  const std::optional<step> pace = increment_of(counter, loop);
  if (!pace)
    return std::nullopt;
  const step range = of_counter(counter, loop);
  if (steps_[range].is_open())
    return std::nullopt;
  // So far from overflow, the counter cannot come round again.
  const interval half = interval::any(bits_of(&counter) - 1);
  const step limits = steps_.either(steps_.constant(half.low + 1), steps_.constant(half.high));
  const step sign = steps_.constant(trend_of(counter, loop) == trend::falls ? -1 : 1);
  const auto moderate = [&](step value) {
    return steps_.combine(HCAMP_RANGE_WITHIN, 64, value, limits);
  };
  const auto forwards = [&](step value) {
    return steps_.combine(HCAMP_RANGE_MULTIPLY, 64, value, sign);
  };
  const step start = on_entry(counter, loop);
  const step distance = forwards(steps_.combine(HCAMP_RANGE_SUBTRACT, 64, moderate(range), start));
  const step count = steps_.combine(HCAMP_RANGE_DIVIDE, 64, distance, forwards(moderate(*pace)));
  return steps_.combine(HCAMP_RANGE_AT_LEAST, 64, count, steps_.constant(0));
}

/// For a value that goes along with the counter that the loop tests, or for a counter whose steps
/// stop short of its limit.
std::optional<step> value_ranges::by_iterations(llvm::PHINode& phi, const llvm::Loop& loop,
                                                bool is_tested) {
  const std::optional<step> increment = increment_of(phi, loop);
  if (!increment || (is_tested && interval{-1, 1}.contains(steps_[*increment].in_any_launch)))
    return std::nullopt;
  for (llvm::PHINode& counter : loop.getHeader()->phis()) {
    const std::optional<step> done =
        (&counter == &phi) == is_tested ? iterations_of(counter, loop) : std::nullopt;
    if (done)
      return steps_.combine(HCAMP_RANGE_ADD, bits_of(&phi),
                            steps_.combine(HCAMP_RANGE_MULTIPLY, 64, *done, *increment),
                            on_entry(phi, loop));
  }
  return std::nullopt;
}

} // namespace hcamp::compiler::ranges
