#include "analysis/value_ranges.h"

#include "analysis/roots.h"
#include "ir/primitives.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hcamp::compiler::ranges {
namespace {

using llvm::Instruction;
using namespace llvm::PatternMatch;

// Past these limits a value could be anything, which costs a test and keeps compiling linear.
constexpr unsigned most_depth = 256;
/// Further back, a value is taken as it was where it was computed, and later tests are left out.
constexpr unsigned most_depth_for_tests = 24;
constexpr unsigned most_nested_choices = 3;
constexpr unsigned most_values = 1 << 18;
constexpr unsigned most_unrolled_values = 1 << 15;

std::optional<hcamp_range_operation> operation_of(const Instruction& instruction) {
  if (const auto* const limit = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&instruction)) {
    const bool is_least = llvm::ICmpInst::isLT(limit->getPredicate());
    if (limit->isSigned())
      return is_least ? HCAMP_RANGE_MIN : HCAMP_RANGE_MAX;
    return is_least ? HCAMP_RANGE_MIN_UNSIGNED : HCAMP_RANGE_MAX_UNSIGNED;
  }
  constexpr std::pair<unsigned, hcamp_range_operation> operations[] = {
      {Instruction::Mul, HCAMP_RANGE_MULTIPLY},
      {Instruction::SDiv, HCAMP_RANGE_DIVIDE},
      {Instruction::UDiv, HCAMP_RANGE_DIVIDE_UNSIGNED},
      {Instruction::SRem, HCAMP_RANGE_REMAINDER},
      {Instruction::URem, HCAMP_RANGE_REMAINDER_UNSIGNED},
      {Instruction::Shl, HCAMP_RANGE_SHIFT_LEFT},
      {Instruction::AShr, HCAMP_RANGE_SHIFT_RIGHT},
      {Instruction::LShr, HCAMP_RANGE_SHIFT_RIGHT_UNSIGNED},
      {Instruction::And, HCAMP_RANGE_AND},
      {Instruction::Or, HCAMP_RANGE_OR},
      {Instruction::Xor, HCAMP_RANGE_XOR}};
  for (const auto& [opcode, operation] : operations)
    if (instruction.getOpcode() == opcode)
      return operation;
  return std::nullopt;
}

} // namespace

value_ranges::value_ranges(llvm::Function& body, const origins& pointers, step_list& steps,
                           std::optional<unsigned> first_position, bool unrolls)
    : body_(body), origins_(pointers), steps_(steps), first_position_(first_position),
      unrolls_(unrolls), dominators_(body), loops_(dominators_), facts_(dominators_) {}

step value_ranges::of_integer(llvm::Value* value, const llvm::BasicBlock* place) {
  return of(value, facts_.in(place));
}

step value_ranges::of_pointer(llvm::Value* pointer, unsigned memory,
                              const llvm::BasicBlock* place) {
  memory_ = memory;
  return of(pointer, facts_.in(place));
}

step value_ranges::of(llvm::Value* value, const fact* known) {
  if (const auto* const number = llvm::dyn_cast<llvm::ConstantInt>(value))
    return steps_.constant(number->getSExtValue());
  const bool is_pointer = value->getType()->isPointerTy();
  if (is_pointer && !origins_.of(value).test(memory_))
    return steps_.none();
  const key request{value, known, is_pointer ? memory_ : 0};
  if (const auto found = known_.find(request); found != known_.end())
    return found->second;
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  if (depth_ > most_depth || known_.size() > (unrolls_ ? most_unrolled_values : most_values))
    return steps_.any(bits_of(value));

  auto* const instruction = llvm::dyn_cast<Instruction>(value);
  if (unrolls_ && instruction != nullptr)
    if (const std::optional<step> range = in_each_iteration(*instruction, known))
      return known_[request] = *range;

  const llvm::SmallVector<const fact*> facts = facts_after(nullptr, known);
  const auto* const hypothesis =
      llvm::find_if(facts, [&](const fact* next) { return next->supposed && next->left == value; });
  const fact* const own = instruction != nullptr ? facts_.in(instruction->getParent()) : nullptr;
  const bool is_far_back = depth_ > most_depth_for_tests && own != known &&
                           llvm::none_of(facts, [](const fact* next) { return next->supposed; });
  step range = hypothesis != facts.end() ? (*hypothesis)->supposed->range
               : is_far_back             ? of(value, own)
                                         : of_result(value, known);
  if (!is_pointer)
    range = narrowed_by_all(value, range, known);
  return known_[request] = range;
}

step value_ranges::of_result(llvm::Value* value, const fact* known) {
  if (const auto* const address = llvm::dyn_cast<llvm::GEPOperator>(value))
    return of_address(*address, of(address->getOperand(0), known), known);
  if (value->getType()->isPointerTy() && origins_.started_by(value))
    return steps_.constant(0);
  const unsigned bits = bits_of(value);
  if (auto* const phi = llvm::dyn_cast<llvm::PHINode>(value))
    return of_phi(*phi, known);
  if (auto* const choice = llvm::dyn_cast<llvm::SelectInst>(value))
    return of_choice(*choice, choice->getCondition(), known, [&](bool is_true, const fact* then) {
      return of(choice->getOperand(is_true ? 1 : 2), then);
    });
  if (const auto* const parameter = llvm::dyn_cast<llvm::Argument>(value);
      parameter != nullptr && first_position_)
    if (const unsigned number = parameter->getArgNo() - *first_position_; number < 2 * HCAMP_AXES)
      return steps_.position(number < HCAMP_AXES ? HCAMP_RANGE_THREAD : HCAMP_RANGE_TILE,
                             number % HCAMP_AXES);
  auto* const instruction = llvm::dyn_cast<Instruction>(value);
  if (instruction == nullptr || value->getType()->isPointerTy())
    return steps_.any(bits);
  if (llvm::isa<llvm::LoadInst>(value)) {
    const std::int64_t offset = place_in_block(value).value_or(-1);
    const bool is_captured = offset >= 0 && static_cast<std::uint64_t>(offset) + bits / 8 <=
                                                body_.getArg(0)->getDereferenceableBytes();
    return is_captured && bits >= 8 && llvm::isPowerOf2_32(bits) ? steps_.argument(offset, bits)
                                                                 : steps_.any(bits);
  }
  if (llvm::isa<llvm::ICmpInst>(value))
    return of_choice(*instruction, value, known,
                     [&](bool is_true, const fact*) { return steps_.constant(is_true ? -1 : 0); });
  return of_arithmetic(*instruction, known);
}

step value_ranges::of_address(const llvm::GEPOperator& address, step base, const fact* known) {
  llvm::MapVector<llvm::Value*, llvm::APInt> indices;
  llvm::APInt offset(64, 0);
  if (!address.collectOffset(body_.getDataLayout(), 64, indices, offset))
    return steps_.any(64);
  for (const auto& [index, scale] : indices) {
    if (bits_of(index) > 64)
      return steps_.any(64);
    const step bytes = steps_.combine(HCAMP_RANGE_MULTIPLY, 64, of(index, known),
                                      steps_.constant(scale.getSExtValue()));
    base = steps_.combine(HCAMP_RANGE_ADD, 64, bytes, base);
  }
  return steps_.combine(HCAMP_RANGE_ADD, 64, base, steps_.constant(offset.getSExtValue()));
}

step value_ranges::of_arithmetic(Instruction& instruction, const fact* known) {
  const unsigned bits = bits_of(&instruction);
  if (llvm::any_of(instruction.operands(), [](const llvm::Value* operand) {
        return !llvm::isa<llvm::Function>(operand) &&
               (!operand->getType()->isIntegerTy() || bits_of(operand) > 64);
      }))
    return steps_.any(bits);
  const auto operand = [&](unsigned number) { return of(instruction.getOperand(number), known); };

  // LLVM's forms of `i < last ? i + 1 : i` and of `i / n * n`, which use a value twice.
  llvm::Value* first = nullptr;
  llvm::Value* second = nullptr;
  Instruction* extension = nullptr;
  if (match(&instruction, m_c_Add(m_Value(first), m_CombineAnd(m_ZExtOrSExt(m_Value(second)),
                                                               m_Instruction(extension)))) &&
      second->getType()->isIntegerTy(1))
    return of_choice(instruction, second, known, [&](bool is_true, const fact* then) {
      const int addend = !is_true ? 0 : llvm::isa<llvm::ZExtInst>(extension) ? 1 : -1;
      return steps_.combine(HCAMP_RANGE_ADD, bits, of(first, then), steps_.constant(addend));
    });
  // And of `i < n ? i : i - n`.
  llvm::Value* condition = nullptr;
  if (const auto amount =
          m_CombineAnd(m_Select(m_Value(condition), m_Value(), m_Value()), m_Value(second));
      match(&instruction,
            m_CombineOr(m_c_Add(m_Value(first), amount), m_Sub(m_Value(first), amount))))
    return of_choice(instruction, condition, known, [&](bool is_true, const fact* then) {
      const step from = of(first, then);
      return steps_.combine(
          instruction.getOpcode() == Instruction::Add ? HCAMP_RANGE_ADD : HCAMP_RANGE_SUBTRACT,
          bits, from, of(llvm::cast<Instruction>(second)->getOperand(is_true ? 1 : 2), then));
    });
  if (match(&instruction, m_Sub(m_Value(first), m_IRem(m_Deferred(first), m_Value(second))))) {
    const bool is_signed = match(instruction.getOperand(1), m_SRem(m_Value(), m_Value()));
    const step unit = of(second, known);
    const step quotient = steps_.combine(
        is_signed ? HCAMP_RANGE_DIVIDE : HCAMP_RANGE_DIVIDE_UNSIGNED, bits, operand(0), unit);
    return steps_.combine(HCAMP_RANGE_MULTIPLY, bits, quotient, unit);
  }

  // And of `i - i / 18 * 18`.
  const llvm::APInt* divisor = nullptr;
  const llvm::APInt* factor = nullptr;
  if (Instruction* quotient = nullptr;
      match(&instruction,
            m_c_Add(m_Value(first), m_Mul(m_CombineAnd(m_IDiv(m_Deferred(first), m_APInt(divisor)),
                                                       m_Instruction(quotient)),
                                          m_APInt(factor)))) &&
      *factor == -*divisor)
    return steps_.combine(quotient->getOpcode() == Instruction::SDiv
                              ? HCAMP_RANGE_REMAINDER
                              : HCAMP_RANGE_REMAINDER_UNSIGNED,
                          bits, of(first, known), steps_.constant(divisor->getSExtValue()));

  if (instruction.getOpcode() == Instruction::Sub)
    return with_tested_parts(instruction, of_difference(instruction, known), known);
  if (match(&instruction, m_AddLike(m_Value(), m_Value()))) {
    const step left = operand(0);
    return with_tested_parts(instruction, steps_.combine(HCAMP_RANGE_ADD, bits, left, operand(1)),
                             known);
  }
  if (match(&instruction, m_Not(m_Value(first))))
    return steps_.combine(HCAMP_RANGE_SUBTRACT, bits, steps_.constant(-1), of(first, known));
  if (const std::optional<hcamp_range_operation> operation = operation_of(instruction)) {
    const step left = operand(0);
    return steps_.combine(*operation, bits, left, operand(1));
  }
  if (llvm::isa<llvm::SExtInst, llvm::FreezeInst>(instruction))
    return operand(0);
  if (llvm::isa<llvm::ZExtInst>(instruction)) {
    const step narrow = operand(0);
    return steps_[narrow].in_any_launch.low >= 0
               ? narrow
               : steps_.combine(HCAMP_RANGE_AS_UNSIGNED, bits_of(instruction.getOperand(0)), narrow,
                                narrow);
  }
  if (llvm::isa<llvm::TruncInst>(instruction))
    return steps_.combine(HCAMP_RANGE_ADD, bits, operand(0), steps_.constant(0));
  auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr ? of_call(*call, known) : steps_.any(bits);
}

step value_ranges::of_call(llvm::CallInst& call, const fact* known) {
  const unsigned bits = bits_of(&call);
  const llvm::StringRef name = call.getCalledOperand()->getName();
  if (name == primitive::thread || name == primitive::tile)
    return steps_.position(name == primitive::tile ? HCAMP_RANGE_TILE : HCAMP_RANGE_THREAD,
                           primitive::axis_of(call));
  const step zero = steps_.constant(0);
  switch (call.getIntrinsicID()) {
  case llvm::Intrinsic::abs: {
    const step value = of(call.getArgOperand(0), known);
    const step negative = steps_.combine(HCAMP_RANGE_BELOW, bits, value, zero);
    const step negated = steps_.combine(HCAMP_RANGE_SUBTRACT, bits, zero, negative);
    return steps_.either(steps_.combine(HCAMP_RANGE_AT_LEAST, bits, value, zero), negated);
  }
  case llvm::Intrinsic::usub_sat: {
    const step less = of(call.getArgOperand(1), known);
    const step greater =
        steps_.combine(HCAMP_RANGE_MAX_UNSIGNED, bits, of(call.getArgOperand(0), known), less);
    return steps_.combine(HCAMP_RANGE_SUBTRACT, bits, greater, less);
  }
  case llvm::Intrinsic::ctpop:
  case llvm::Intrinsic::ctlz:
  case llvm::Intrinsic::cttz:
    return steps_.combine(HCAMP_RANGE_SHIFT_RIGHT_UNSIGNED, bits, steps_.any(bits),
                          steps_.constant(bits - std::bit_width(bits)));
  default:
    return steps_.any(bits);
  }
}

step value_ranges::of_choice(Instruction& choice, llvm::Value* condition, const fact* known,
                             llvm::function_ref<step(bool, const fact*)> arm) {
  if (const fact* const own = facts_.in(choice.getParent());
      choices_ >= most_nested_choices && known != own)
    return of(&choice, own);
  const llvm::SaveAndRestore deeper(choices_, choices_ + 1);
  step range = steps_.none();
  for (const bool is_true : {true, false}) {
    const fact* const then = facts_.with(known, condition, is_true);
    const step value = arm(is_true, then);
    range = steps_.either(range, steps_.provided(value, possibility(then, known)));
  }
  return range;
}

step value_ranges::of_phi(llvm::PHINode& phi, const fact* known) {
  const llvm::BasicBlock* const block = phi.getParent();
  if (loops_.isLoopHeader(block))
    return of_counter(phi, *loops_.getLoopFor(block));
  if (choices_ >= most_nested_choices && known != facts_.in(block))
    return of(&phi, facts_.in(block));
  const llvm::SaveAndRestore deeper(choices_, choices_ + 1);
  return over_edges(phi, known, dominators_[block]->getIDom()->getBlock(),
                    [](const llvm::BasicBlock*) { return true; });
}

step value_ranges::over_edges(llvm::PHINode& phi, const fact* known, const llvm::BasicBlock* start,
                              llvm::function_ref<bool(const llvm::BasicBlock*)> counts) {
  step range = steps_.none();
  for (const auto& [from, incoming] : llvm::zip(phi.blocks(), phi.incoming_values())) {
    if (!counts(from) || !dominators_.isReachableFromEntry(from))
      continue;
    const fact* const then = facts_.along(known, start, from, phi.getParent());
    const step value = of(incoming, then);
    range = steps_.either(range, steps_.provided(value, possibility(then, known)));
  }
  return range;
}

} // namespace hcamp::compiler::ranges
