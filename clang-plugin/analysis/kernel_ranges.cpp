#include "analysis/kernel_ranges.h"

#include "analysis/value_ranges.h"

namespace hcamp::compiler::ranges {
namespace {

hcamp_range_claim claim_for(const memory& source, step bytes, std::uint32_t positions) {
  if (source.form == memory::kind::view)
    return {bytes, HCAMP_RANGE_IN_VIEW, source.view_offset, positions};
  return {bytes,
          source.form == memory::kind::variable ? HCAMP_RANGE_IN_VARIABLE
                                                : HCAMP_RANGE_IN_TILE_SEGMENT,
          static_cast<std::uint32_t>(source.bytes), positions};
}

/// The distances of all the bytes that the access may touch.
step bytes_reached(step_list& steps, value_ranges& values, llvm::Value* address, llvm::Value* bytes,
                   unsigned source, const llvm::BasicBlock* place) {
  const step first = values.of_pointer(address, source, place);
  const step last =
      steps.combine(HCAMP_RANGE_ADD, 64, values.of_integer(bytes, place), steps.constant(-1));
  const step zero = steps.constant(0);
  step within = steps.either(zero, last);
  // A negative length is a huge one.
  if (steps[within].in_any_launch.low < 0)
    within = steps.combine(HCAMP_RANGE_WITHIN, 64, within,
                           steps.either(zero, steps.constant(INT64_MAX)));
  return steps.combine(HCAMP_RANGE_ADD, 64, first, within);
}

} // namespace

kernel_ranges::kernel_ranges(llvm::Function& body, const kernel_interface& interface,
                             std::optional<unsigned> first_position)
    : body_(body), first_position_(first_position), origins_(body, interface),
      steps_(std::make_unique<step_list>(interface)),
      values_(std::make_unique<value_ranges>(body, origins_, *steps_, first_position,
                                             /*unrolls=*/false)) {}

kernel_ranges::~kernel_ranges() = default;

llvm::ConstantRange kernel_ranges::of_integer(llvm::Value* value, const llvm::BasicBlock* place) {
  const unsigned bits = value->getType()->getIntegerBitWidth();
  const interval found = (*steps_)[values_->of_integer(value, place)].in_any_launch;
  if (found.is_empty())
    return llvm::ConstantRange::getEmpty(bits);
  if (!interval::any(bits).contains(found))
    return llvm::ConstantRange::getFull(bits);
  return llvm::ConstantRange::getNonEmpty(llvm::APInt(bits, found.low, /*isSigned=*/true),
                                          llvm::APInt(bits, found.high, /*isSigned=*/true) + 1);
}

/// A launch would take too long over these steps, so they count only if they settle the matter.
bool kernel_ranges::stays_in_each_iteration(llvm::Value* address, llvm::Value* bytes,
                                            unsigned source, const llvm::BasicBlock* place) {
  if (unrolled_values_ == nullptr)
    unrolled_values_ =
        std::make_unique<value_ranges>(body_, origins_, *steps_, first_position_, /*unrolls=*/true);
  return steps_->always_within(
      bytes_reached(*steps_, *unrolled_values_, address, bytes, source, place),
      {0, static_cast<std::int64_t>(origins_.all()[source].bytes) - 1});
}

safety kernel_ranges::judge(llvm::Value* address, llvm::Value* bytes, const llvm::BasicBlock* place,
                            bool trusts_launch) {
  step_list& steps = *steps_;
  llvm::SmallVector<hcamp_range_claim, 2> needed;
  for (const memory_set sources = origins_.of(address);
       const unsigned number : sources.set_bits()) {
    if (number == origins::unchecked)
      continue;
    const memory& source = origins_.all()[number];
    const step touched = bytes_reached(steps, *values_, address, bytes, number, place);
    const step reached = steps.provided(touched, values_->arrival_at(place));
    if (source.form != memory::kind::view &&
        (steps.always_within(reached, {0, static_cast<std::int64_t>(source.bytes) - 1}) ||
         (steps[touched].changes_in_loop &&
          stays_in_each_iteration(address, bytes, number, place))))
      continue;
    const bool has_fixed_size = source.form == memory::kind::variable;
    if (!trusts_launch || steps[touched].is_open() ||
        (has_fixed_size && !steps[touched].depends_on_launch))
      return safety::tested;
    needed.push_back(claim_for(source, reached, steps[reached].positions));
  }
  for (const hcamp_range_claim& claim : needed)
    if (made_.insert({claim.step, claim.memory, claim.detail}).second)
      claims_.push_back(claim);
  return needed.empty() ? safety::certain : safety::proven_at_launch;
}

range_proof kernel_ranges::proof() const {
  llvm::SmallVector<step> wanted(
      llvm::map_range(claims_, [](const hcamp_range_claim& claim) { return claim.step; }));
  range_proof result{steps_->extract(wanted), claims_};
  for (auto&& [claim, number] : llvm::zip(result.claims, wanted))
    claim.step = number;
  return result;
}

} // namespace hcamp::compiler::ranges
