#include "analysis/shape.h"

#include "ir/primitives.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler {
namespace {

using llvm::Instruction;

constexpr std::int64_t largest_stride = std::int64_t{1} << 24;
/// A guess that fails for every group of this many threads is not worth checking.
constexpr std::int64_t fewest_lanes = 16;

shape with_stride(shape operand, std::int64_t stride, bool never_wraps) {
  if (std::abs(stride) > largest_stride)
    return shape::varying();
  return {shape::kind::linear, stride, never_wraps, operand.is_guess};
}

shape sum(shape left, shape right, std::int64_t factor, bool never_wraps) {
  if (std::abs(factor) > largest_stride && right.stride != 0)
    return shape::varying();
  left.is_guess |= right.is_guess;
  return with_stride(left, left.stride + right.stride * (right.stride != 0 ? factor : 0),
                     never_wraps && left.never_wraps && right.never_wraps);
}

std::optional<std::int64_t> constant_operand(const Instruction& instruction) {
  const auto* const constant = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
  return constant != nullptr ? constant->getValue().trySExtValue() : std::nullopt;
}

shape address_shape(const llvm::GetElementPtrInst& address, shape_source shape_of) {
  shape result = shape_of(address.getPointerOperand());
  for (auto step = llvm::gep_type_begin(address); step != llvm::gep_type_end(address); ++step) {
    const shape index = shape_of(step.getOperand());
    if (index.is_uniform())
      continue;
    if (!step.getOperand()->getType()->isIntegerTy(64))
      return shape::varying();
    const auto bytes = step.getSequentialElementStride(address.getDataLayout()).getFixedValue();
    result = sum(result, index, static_cast<std::int64_t>(bytes), false);
    if (result.is_varying())
      break;
  }
  return result;
}

bool extends_sign(const Instruction& instruction) {
  return instruction.getOpcode() == Instruction::SExt ||
         (instruction.getOpcode() == Instruction::ZExt && instruction.hasNonNeg());
}

/// LLVM's form of `i > n ? i - n : 0`.
bool stops_at_zero(const Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::usub_sat;
}

/// Whether a mask that is known only at run time is made like `~(n - 1)`.
bool clears_low_bits(const llvm::Value* mask) {
  using namespace llvm::PatternMatch;
  return match(mask, m_Neg(m_Value())) || match(mask, m_Shl(m_Value(), m_Value())) ||
         (match(mask, m_Not(m_Value())) && !match(mask, m_Not(m_Shl(m_Value(), m_Value()))));
}

/// The stride that a piecewise linear operation has within one piece, if that is a fair guess.
std::optional<std::int64_t> stride_in_piece(const Instruction& instruction, unsigned index,
                                            std::int64_t stride) {
  if (llvm::isa<llvm::SExtInst, llvm::ZExtInst, llvm::MinMaxIntrinsic>(instruction) ||
      is_magnitude(instruction) || stops_at_zero(instruction))
    return stride;
  if (!instruction.isBinaryOp())
    return std::nullopt;
  const std::optional<std::int64_t> constant = constant_operand(instruction);
  const auto if_piece_is_long = [&](std::int64_t length, std::int64_t result) {
    return length >= fewest_lanes * std::abs(stride) ? std::optional(result) : std::nullopt;
  };
  switch (instruction.getOpcode()) {
  case Instruction::URem:
  case Instruction::SRem:
    return constant ? if_piece_is_long(*constant, stride) : stride;
  case Instruction::UDiv:
  case Instruction::SDiv:
    return constant ? if_piece_is_long(*constant, 0) : 0;
  case Instruction::LShr:
  case Instruction::AShr:
    if (!constant)
      return 0;
    if (*constant < 0 || *constant > 32)
      return std::nullopt;
    return stride % (std::int64_t{1} << *constant) == 0
               ? stride >> *constant
               : if_piece_is_long(std::int64_t{1} << *constant, 0);
  case Instruction::And:
    if (!constant)
      return clears_low_bits(instruction.getOperand(1 - index)) ? 0 : stride;
    if (*constant > 0 && llvm::isMask_64(*constant))
      return if_piece_is_long(std::min(*constant, largest_stride * most_lanes) + 1, stride);
    if (llvm::isShiftedMask_64(*constant))
      return if_piece_is_long(llvm::MinAlign(*constant, largest_stride * most_lanes), 0);
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

shape guessed_shape(const Instruction& instruction, shape_source shape_of) {
  const unsigned index = piecewise_operand(instruction, shape_of);
  const shape operand = shape_of(instruction.getOperand(index));
  const llvm::Type* const type = instruction.getOperand(0)->getType();
  if (!type->isIntegerTy() ||
      !llvm::isIntN(type->getIntegerBitWidth(), operand.stride * most_lanes))
    return shape::varying();
  if (instruction.getNumOperands() > 1 && !shape_of(instruction.getOperand(1 - index)).is_uniform())
    return llvm::isa<llvm::MinMaxIntrinsic>(instruction) && operand.stride > 0
               ? shape{shape::kind::linear, operand.stride, false, true}
               : shape::varying();
  const std::optional<std::int64_t> stride = stride_in_piece(instruction, index, operand.stride);
  if (!stride)
    return shape::varying();
  const bool is_checked_as_signed = check_needed(instruction) == linearity_check::as_signed;
  return {shape::kind::linear, *stride,
          is_checked_as_signed || llvm::isa<llvm::CastInst>(instruction), true};
}

/// For operands that are all uniform or linear.
shape arithmetic_shape(const Instruction& instruction, shape_source shape_of) {
  if (const auto* const address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
    return address_shape(*address, shape_of);
  const shape left = shape_of(instruction.getOperand(0));
  const auto right = [&] { return shape_of(instruction.getOperand(1)); };
  switch (instruction.getOpcode()) {
  case Instruction::Add:
    return sum(left, right(), 1, instruction.hasNoSignedWrap());
  case Instruction::Sub:
    return sum(left, right(), -1, instruction.hasNoSignedWrap());
  case Instruction::Or:
    return llvm::cast<llvm::PossiblyDisjointInst>(instruction).isDisjoint()
               ? sum(left, right(), 1, true)
               : shape::varying();
  case Instruction::Xor:
    return constant_operand(instruction) == -1 ? sum(shape::uniform(), left, -1, true)
                                               : shape::varying();
  case Instruction::Mul:
    if (const std::optional<std::int64_t> factor = constant_operand(instruction))
      return sum(shape::uniform(), left, *factor, instruction.hasNoSignedWrap());
    return shape::varying();
  case Instruction::Shl:
    if (const auto bits = constant_operand(instruction); bits && *bits >= 0 && *bits < 32)
      return sum(shape::uniform(), left, std::int64_t{1} << *bits, instruction.hasNoSignedWrap());
    return shape::varying();
  case Instruction::Freeze:
    return left;
  case Instruction::Trunc:
    return with_stride(left, left.stride, false);
  case Instruction::Select:
    return left.is_uniform() ? merge(right(), shape_of(instruction.getOperand(2)))
                             : shape::varying();
  default:
    return extends_linearly(instruction, left) ? with_stride(left, left.stride, true)
                                               : guessed_shape(instruction, shape_of);
  }
}

/// `(x | y) < 0` is LLVM's form of `x < 0 || y < 0`.
bool compares_indices(const llvm::Value* condition, shape_source shape_of, unsigned depth = 0) {
  using namespace llvm::PatternMatch;
  constexpr unsigned most_depth = 6;
  if (depth > 0 && !shape_of(condition).is_varying())
    return true;
  return depth < most_depth &&
         (llvm::isa<llvm::ICmpInst>(condition) || match(condition, m_LogicalOp()) ||
          match(condition, m_Or(m_Value(), m_Value()))) &&
         llvm::all_of(
             llvm::cast<Instruction>(condition)->operands(),
             [&](const llvm::Value* part) { return compares_indices(part, shape_of, depth + 1); });
}

/// A choice that a comparison of indices makes, as at a border, is the same for most groups.
shape border_choice_shape(const llvm::SelectInst& choice, shape_source shape_of) {
  if (!compares_indices(choice.getCondition(), shape_of))
    return shape::varying();
  const std::array arms = {shape_of(choice.getTrueValue()), shape_of(choice.getFalseValue())};
  for (const shape likely : arms)
    if (likely.is_linear() && likely.stride > 0)
      return {shape::kind::linear, likely.stride, false, true};
  if ((choice.getType()->isIntegerTy(32) || choice.getType()->isIntegerTy(64)) &&
      llvm::all_of(arms, [](shape arm) { return !arm.is_varying() && arm.stride == 0; }))
    return {shape::kind::linear, 0, true, true};
  return shape::varying();
}

/// What a lane offers has no bearing on it.
shape exchange_shape(const Instruction& call, shape_source shape_of) {
  const bool is_uniform =
      call.getFunction()->hasFnAttribute(primitive::in_one_wavefront) &&
      !primitive::calls(call, primitive::last_sender) &&
      llvm::all_of(llvm::drop_begin(call.operands()),
                   [&](const llvm::Value* operand) { return shape_of(operand).is_uniform(); });
  return is_uniform ? shape::uniform() : shape::varying();
}

} // namespace

shape merge(shape left, shape right) {
  if (left.form == shape::kind::unknown || right.form == shape::kind::unknown)
    return left.form == shape::kind::unknown ? right : left;
  if (left.is_varying() || right.is_varying() || left.stride != right.stride)
    return shape::varying();
  left.form = std::max(left.form, right.form);
  left.never_wraps &= right.never_wraps;
  left.is_guess |= right.is_guess;
  return left;
}

shape shape_of_result(const Instruction& instruction, shape_source shape_of) {
  // Each thread has its own locals, and its own turn at an atomic.
  if (instruction.isAtomic() || instruction.isVolatile() ||
      llvm::isa<llvm::AllocaInst>(instruction))
    return shape::varying();
  if (primitive::is_exchange(instruction))
    return exchange_shape(instruction, shape_of);
  llvm::Type* const type = instruction.getType();
  const bool is_index =
      type->isPointerTy() || (type->isIntegerTy() && type->getIntegerBitWidth() <= 64);
  if (const auto* const choice = llvm::dyn_cast<llvm::SelectInst>(&instruction);
      choice != nullptr && shape_of(choice->getCondition()).is_varying())
    return border_choice_shape(*choice, shape_of);
  shape common = shape::uniform();
  for (const llvm::Value* operand : instruction.operands()) {
    if (shape_of(operand).is_varying())
      return shape::varying();
    common = merge(common, shape_of(operand));
  }
  if (common.is_uniform())
    return common;
  if (is_index && is_level(instruction, shape_of))
    return {shape::kind::linear, 0, true, common.is_guess};
  return is_index && !type->isIntegerTy(1) ? arithmetic_shape(instruction, shape_of)
                                           : shape::varying();
}

bool is_magnitude(const Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::abs;
}

bool extends_linearly(const Instruction& instruction, shape operand) {
  // Numbers that are close together, and none of them negative, cannot have wrapped.
  return extends_sign(instruction) &&
         (operand.never_wraps ||
          (instruction.getOpcode() == Instruction::ZExt &&
           llvm::isIntN(instruction.getOperand(0)->getType()->getIntegerBitWidth(),
                        operand.stride * most_lanes)));
}

unsigned piecewise_operand(const Instruction& instruction, shape_source shape_of) {
  if (!instruction.isCommutative())
    return 0;
  const shape left = shape_of(instruction.getOperand(0));
  const shape right = shape_of(instruction.getOperand(1));
  return left.is_uniform() || (!right.is_uniform() && right.stride > left.stride) ? 1 : 0;
}

bool is_level(const Instruction& instruction, shape_source shape_of) {
  return !instruction.mayReadFromMemory() && llvm::isSafeToSpeculativelyExecute(&instruction) &&
         llvm::all_of(instruction.operands(), [&](const llvm::Value* operand) {
           return !shape_of(operand).is_varying() && shape_of(operand).stride == 0;
         });
}

linearity_check check_needed(const Instruction& instruction) {
  if (extends_sign(instruction) || is_magnitude(instruction))
    return linearity_check::as_signed;
  if (stops_at_zero(instruction))
    return linearity_check::as_unsigned;
  if (const auto* const limit = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&instruction))
    return limit->isSigned() ? linearity_check::as_signed : linearity_check::as_unsigned;
  switch (instruction.getOpcode()) {
  case Instruction::SDiv:
  case Instruction::SRem:
  case Instruction::AShr:
    return linearity_check::as_signed;
  case Instruction::ZExt:
  case Instruction::UDiv:
  case Instruction::URem:
  case Instruction::LShr:
  case Instruction::And:
    return linearity_check::as_unsigned;
  default:
    return linearity_check::none;
  }
}

} // namespace hcamp::compiler
