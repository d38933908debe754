#include "analysis/piece_bounds.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler {
namespace {

using llvm::CmpInst;
using llvm::Instruction;
using llvm::Value;

Value* number_like(const Value* like, std::int64_t number) {
  return llvm::ConstantInt::getSigned(like->getType(), number);
}

Value* sign_bit_like(const Value* like) {
  return llvm::ConstantInt::get(like->getType(),
                                llvm::APInt::getSignMask(like->getType()->getIntegerBitWidth()));
}

Value* no_spread(const Value* value) {
  return value->getType()->isIntegerTy() ? number_like(value, 0) : nullptr;
}

bool is_signed_operation(const Instruction& instruction) {
  const auto* const limit = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&instruction);
  const unsigned opcode = instruction.getOpcode();
  return (limit != nullptr && limit->isSigned()) || opcode == Instruction::SExt ||
         opcode == Instruction::SDiv || opcode == Instruction::SRem || opcode == Instruction::AShr;
}

} // namespace

piece_bounds::piece_bounds(const piece_analysis& pieces, llvm::IRBuilder<>& builder,
                           value_source parameter_for)
    : pieces_(pieces), builder_(builder) {
  if (pieces.borders().empty())
    return;
  for (llvm::Argument& parameter : pieces.borders().front().first->getFunction()->args())
    if (const std::optional<affine_form> form = pieces.form_of(&parameter))
      ranges_[&parameter] = {parameter_for(&parameter), no_spread(&parameter), form->stride};
  for (Instruction* step : pieces.steps()) {
    range found = compute(*step);
    found.stride = pieces.form_of(step)->stride;
    ranges_[step] = found;
  }
}

piece_bounds::range piece_bounds::range_of(Value* value) const {
  return llvm::isa<llvm::Constant>(value) ? range{value, no_spread(value)} : ranges_.at(value);
}

Value* piece_bounds::at_lows(const Instruction& step) {
  Value* const copy = harmless_copy(step, builder_, [&](Value* part) { return sample(part); });
  return llvm::canCreateUndefOrPoison(llvm::cast<llvm::Operator>(copy))
             ? builder_.CreateFreeze(copy)
             : copy;
}

piece_bounds::range piece_bounds::compute(Instruction& step) {
  if (const auto* const phi = llvm::dyn_cast<llvm::PHINode>(&step))
    return of_counter(pieces_.counter(*phi), pieces_.limit(*phi));
  if (const auto* const found = pieces_.borders().find(&step); found != pieces_.borders().end())
    return after_border(step, found->second);
  return pieces_.form_of(&step)->moves ? of_arithmetic(step)
                                       : range{at_lows(step), no_spread(&step)};
}

/// Holds only if the length is not 0.
piece_bounds::range piece_bounds::after_border(Instruction& step, border next) {
  const range followed = range_of(step.getOperand(next.operand));
  if (llvm::isa<llvm::SelectInst, llvm::MinMaxIntrinsic>(step))
    return followed;
  Value* low = nullptr;
  if (next.form == border::kind::quotient)
    // In the form that the length needs, so that one division serves both.
    low = builder_.CreateBinOp(
        step.getOpcode() == Instruction::SDiv || step.getOpcode() == Instruction::UDiv
            ? Instruction::UDiv
            : Instruction::URem,
        followed.low,
        call(llvm::Intrinsic::umax, sample(step.getOperand(1)), number_like(&step, 1)));
  else if (step.isCast())
    low = builder_.CreateIntCast(followed.low, step.getType(),
                                 step.getOpcode() == Instruction::SExt || step.hasNonNeg());
  else
    low = at_lows(step);
  return {low, pieces_.form_of(&step)->moves ? builder_.CreateZExt(followed.spread, step.getType())
                                             : no_spread(&step)};
}

piece_bounds::range piece_bounds::flipped(range values) {
  return {builder_.CreateNot(high(values)), values.spread, -values.stride};
}

piece_bounds::range piece_bounds::difference(range left, range right) {
  return {builder_.CreateSub(left.low, high(right)),
          call(llvm::Intrinsic::uadd_sat, left.spread, right.spread), left.stride - right.stride};
}

piece_bounds::range piece_bounds::product(range values, Value* factor) {
  Value* const is_negative = builder_.CreateIsNeg(factor);
  Value* const spread =
      call(llvm::Intrinsic::umul_with_overflow, values.spread,
           builder_.CreateSelect(is_negative, builder_.CreateNeg(factor), factor));
  return {builder_.CreateMul(builder_.CreateSelect(is_negative, high(values), values.low), factor),
          builder_.CreateSelect(builder_.CreateExtractValue(spread, 1), number_like(factor, -1),
                                builder_.CreateExtractValue(spread, 0))};
}

piece_bounds::range piece_bounds::of_arithmetic(Instruction& step) {
  range left = range_of(step.getOperand(0));
  if (llvm::isa<llvm::FreezeInst>(step))
    return left;
  if (llvm::isa<llvm::TruncInst>(step)) {
    Value* const most = builder_.CreateZExt(number_like(&step, -1), left.low->getType());
    return {at_lows(step),
            builder_.CreateTrunc(call(llvm::Intrinsic::umin, left.spread, most), step.getType())};
  }
  if (step.isCast())
    return of_rising_function(step);
  range right = range_of(step.getOperand(1));
  if (step.isCommutative() && !pieces_.form_of(step.getOperand(0))->moves)
    std::swap(left, right);
  switch (step.getOpcode()) {
  case Instruction::Add:
  case Instruction::Or:
    return {at_lows(step), call(llvm::Intrinsic::uadd_sat, left.spread, right.spread)};
  case Instruction::Sub:
    return difference(left, right);
  case Instruction::Xor:
    return flipped(left);
  case Instruction::Mul:
    return product(left, right.low);
  case Instruction::Shl:
    return product(left,
                   builder_.CreateFreeze(builder_.CreateShl(number_like(&step, 1), right.low)));
  case Instruction::Select:
    return {at_lows(step),
            builder_.CreateSelect(left.low, right.spread, range_of(step.getOperand(2)).spread)};
  case Instruction::And:
    return {number_like(&step, 0), right.low};
  case Instruction::URem:
  case Instruction::SRem: {
    Value* spread = builder_.CreateSub(right.low, number_like(&step, 1));
    if (is_signed_operation(step))
      spread = builder_.CreateSelect(
          builder_.CreateIsNeg(builder_.CreateOr({left.low, left.spread, high(left), right.low})),
          number_like(&step, -1), spread);
    return {number_like(&step, 0), spread};
  }
  default:
    return of_rising_function(step);
  }
}

/// The operands' ends give the result's ends, unless an operand wraps between them.
piece_bounds::range piece_bounds::of_rising_function(Instruction& step) {
  const bool is_signed = is_signed_operation(step);
  Value* rises = step.getOpcode() == Instruction::SDiv
                     ? builder_.CreateIsNotNeg(sample(step.getOperand(1)))
                     : builder_.getTrue();
  Value* const highest = builder_.CreateFreeze(harmless_copy(step, builder_, [&](Value* part) {
    const range values = range_of(part);
    if (values.spread == nullptr)
      return values.low;
    rises = builder_.CreateAnd(rises, without_wrap(values, is_signed).holds);
    return high(values);
  }));
  Value* const lowest = at_lows(step);
  return {lowest, builder_.CreateSelect(rises, builder_.CreateSub(highest, lowest),
                                        number_like(&step, -1))};
}

piece_bounds::range piece_bounds::of_counter(const loop_counter& counter, const loop_limit& limit) {
  const range tested = of_tested_counter(limit);
  if (counter.phi == limit.counter.phi)
    return tested;
  const llvm::APInt pace = llvm::cast<llvm::ConstantInt>(limit.counter.step)->getValue().abs();
  Value* const none = number_like(counter.phi, 0);
  Value* const most = builder_.CreateZExt(number_like(none, -1), builder_.getInt64Ty());
  Value* const rounds = builder_.CreateSelect(
      builder_.CreateICmpEQ(tested.spread, number_like(tested.spread, -1)), most,
      call(llvm::Intrinsic::umin, most,
           builder_.CreateZExt(builder_.CreateUDiv(tested.spread, builder_.getInt(pace)),
                               most->getType())));
  const range moved = product({none, builder_.CreateTrunc(rounds, none->getType())},
                              counter.next->getOpcode() == Instruction::Sub
                                  ? sample(counter.step)
                                  : builder_.CreateNeg(sample(counter.step)));
  return difference(range_of(counter.start), moved);
}

/// A counter that falls is seen as its complement, and a signed one with its top bit flipped. If it
/// has a stride, its test is a border, which sees to it that neither side wraps in later threads.
piece_bounds::range piece_bounds::of_tested_counter(const loop_limit& limit) {
  const loop_counter& counter = limit.counter;
  const bool is_exact = limit.goes_on == CmpInst::ICMP_NE;
  const bool falls =
      is_exact ? llvm::cast<llvm::ConstantInt>(counter.step)->isMinusOne()
               : llvm::ICmpInst::isGT(limit.goes_on) || llvm::ICmpInst::isGE(limit.goes_on);
  const auto rising = [&](range values) { return falls ? flipped(values) : values; };
  const auto as_unsigned = [&](Value* value) {
    return CmpInst::isSigned(limit.goes_on) ? builder_.CreateXor(value, sign_bit_like(value))
                                            : value;
  };
  const range start = rising(range_of(counter.start)), bound = rising(range_of(limit.bound));
  Value* step = sample(counter.step);
  if (falls != (counter.next->getOpcode() == Instruction::Sub))
    step = builder_.CreateNeg(step);
  Value* const first =
      as_unsigned(limit.tests_next ? builder_.CreateAdd(start.low, step) : start.low);
  Value* const last = call(llvm::Intrinsic::uadd_sat, as_unsigned(bound.low), bound.spread);
  Value* gap = builder_.CreateSub(last, first);
  if (is_exact)
    return rising({start.low, gap});

  const bool is_strict = CmpInst::isStrictPredicate(limit.goes_on);
  gap = builder_.CreateSub(gap, number_like(gap, is_strict ? 1 : 0));
  Value* const goes_on =
      builder_.CreateICmp(is_strict ? CmpInst::ICMP_ULT : CmpInst::ICMP_ULE, first, last);
  Value* const spread =
      call(llvm::Intrinsic::umax, start.spread,
           builder_.CreateSelect(goes_on, call(llvm::Intrinsic::uadd_sat, gap, step),
                                 number_like(gap, 0)));
  // A counter that may step over the largest number may have any value.
  return rising(
      {start.low, builder_.CreateSelect(builder_.CreateICmpULE(spread, builder_.CreateNot(first)),
                                        spread, number_like(gap, -1))});
}

Value* piece_bounds::length() {
  kept_ = {builder_.getTrue(), builder_.getInt32(INT32_MAX)};
  for (const auto& [instruction, next] : pieces_.borders())
    keep_to_piece(*instruction, next);
  return builder_.CreateSelect(kept_.holds, builder_.CreateAdd(kept_.more, builder_.getInt32(1)),
                               builder_.getInt32(0));
}

void piece_bounds::keep(room limit) {
  kept_ = {builder_.CreateAnd(kept_.holds, limit.holds),
           call(llvm::Intrinsic::umin, kept_.more, limit.more)};
}

void piece_bounds::keep_to_piece(Instruction& instruction, border next) {
  const auto operand = [&](unsigned number) { return range_of(instruction.getOperand(number)); };
  const auto keep_from_zero = [&](range values) {
    keep(within(values, number_like(values.low, 1), number_like(values.low, -1)));
  };
  const auto below_sign = [&](const Value* like) {
    return builder_.CreateNot(sign_bit_like(like));
  };
  switch (next.form) {
  case border::kind::order:
  case border::kind::extreme:
    return keep_order(instruction, operand(next.operand), operand(1 - next.operand));
  case border::kind::equality:
    if (operand(0).stride != operand(1).stride)
      keep_from_zero(difference(operand(0), operand(1)));
    return;
  case border::kind::choice:
    return keep({builder_.CreateICmpEQ(operand(0).low, builder_.getInt1(next.operand == 1)),
                 builder_.getInt32(UINT32_MAX)});
  case border::kind::magnitude:
    return keep(within(operand(0), number_like(&instruction, 0), below_sign(&instruction)));
  case border::kind::quotient:
    return keep_quotient(operand(0), instruction);
  case border::kind::extension:
    return keep_bits_above(operand(0), below_sign(operand(0).low));
  case border::kind::signs:
  case border::kind::zeros:
    for (Value* part : instruction.operands())
      if (pieces_.form_of(part).value_or(affine_form()).stride != 0)
        next.form == border::kind::zeros ? keep_from_zero(range_of(part))
                                         : keep_bits_above(range_of(part), below_sign(part));
    return;
  case border::kind::high_bits: {
    Value* const one = number_like(&instruction, 1);
    Value* lowest_are_ones = operand(1 - next.operand).low;
    if (instruction.isShift())
      lowest_are_ones =
          builder_.CreateSub(builder_.CreateFreeze(builder_.CreateShl(one, lowest_are_ones)), one);
    else if (instruction.getOpcode() != Instruction::And ||
             pieces_.form_of(&instruction)->is_fixed())
      lowest_are_ones = builder_.CreateNot(lowest_are_ones);
    return keep_bits_above(
        operand(next.operand),
        builder_.CreateAnd(lowest_are_ones,
                           builder_.CreateNot(builder_.CreateAdd(lowest_are_ones, one))));
  }
  }
}

/// A comparison may have either result. A minimum or the like must give `own`.
void piece_bounds::keep_order(const Instruction& instruction, range own, range other) {
  const auto* const limit = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&instruction);
  const auto* const test = llvm::dyn_cast<llvm::ICmpInst>(&instruction);
  CmpInst::Predicate predicate = test != nullptr ? test->getPredicate()
                                 : limit != nullptr
                                     ? CmpInst::getNonStrictPredicate(limit->getPredicate())
                                     : CmpInst::ICMP_UGE;
  if (llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isGE(predicate)) {
    std::swap(own, other);
    predicate = CmpInst::getSwappedPredicate(predicate);
  }
  keep(without_wrap(own, CmpInst::isSigned(predicate)));
  keep(without_wrap(other, CmpInst::isSigned(predicate)));
  if (own.stride == other.stride)
    return;
  const room rising = in_order(own, other, predicate);
  if (test == nullptr)
    return keep(rising);
  const room falling = in_order(other, own, CmpInst::getFlippedStrictnessPredicate(predicate));
  keep({builder_.CreateOr(rising.holds, falling.holds),
        builder_.CreateSelect(rising.holds, rising.more, falling.more)});
}

void piece_bounds::keep_quotient(range dividend, const Instruction& division) {
  Value* const one = number_like(dividend.low, 1);
  Value* const divisor = call(llvm::Intrinsic::umax, sample(division.getOperand(1)), one);
  Value* const first = builder_.CreateSub(dividend.low, builder_.CreateURem(dividend.low, divisor));
  keep(within(dividend, first,
              call(llvm::Intrinsic::uadd_sat, first, builder_.CreateSub(divisor, one))));
  if (is_signed_operation(division)) {
    const room positive = without_wrap(dividend, true);
    keep({builder_.CreateAnd(positive.holds,
                             builder_.CreateIsNotNeg(builder_.CreateOr(dividend.low, divisor))),
          positive.more});
  }
}

void piece_bounds::keep_bits_above(range values, Value* low_bits) {
  Value* const below = builder_.CreateAnd(values.low, low_bits);
  keep(within({below, values.spread, values.stride}, number_like(below, 0), low_bits));
}

/// For sides that do not wrap, and a predicate that is "less" or "at most".
piece_bounds::room piece_bounds::in_order(range lesser, range greater,
                                          CmpInst::Predicate predicate) {
  Value* const top = high(lesser);
  Value* const gap =
      builder_.CreateSub(builder_.CreateSub(greater.low, top),
                         number_like(top, CmpInst::isStrictPredicate(predicate) ? 1 : 0));
  return {builder_.CreateICmp(predicate, top, greater.low),
          steps_in(gap, std::max<std::int64_t>(lesser.stride - greater.stride, 0))};
}

piece_bounds::room piece_bounds::without_wrap(range values, bool is_signed) {
  Value* const first = is_signed ? sign_bit_like(values.low) : number_like(values.low, 0);
  return within(values, first, builder_.CreateNot(first));
}

piece_bounds::room piece_bounds::within(range values, Value* first, Value* last) {
  Value* const below = builder_.CreateSub(values.low, first);
  Value* const above = builder_.CreateSub(last, values.low);
  return {builder_.CreateAnd(builder_.CreateICmpULE(below, builder_.CreateSub(last, first)),
                             builder_.CreateICmpULE(values.spread, above)),
          steps_in(values.stride > 0 ? builder_.CreateSub(above, values.spread) : below,
                   std::abs(values.stride))};
}

Value* piece_bounds::steps_in(Value* distance, std::int64_t stride) {
  if (stride == 0)
    return builder_.getInt32(UINT32_MAX);
  if (distance->getType()->getIntegerBitWidth() > 32)
    distance = call(llvm::Intrinsic::umin, distance, number_like(distance, UINT32_MAX));
  return builder_.CreateUDiv(builder_.CreateZExtOrTrunc(distance, builder_.getInt32Ty()),
                             builder_.getInt32(stride));
}

} // namespace hcamp::compiler
