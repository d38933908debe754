#include "targets/cpu/across/active_threads.h"

#include "ranges/marks.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler::cpu {
namespace {

bool follows_column(const llvm::Value& value) { return !is_known_in_advance(value); }

bool may_pass(constant_evaluator& evaluate, const thread_guard& tests) {
  return llvm::none_of(tests, [&](const auto& test) {
    return evaluate.number(test.first) == (test.second ? 0 : 1);
  });
}

/// The reciprocal is a little too large, so that a whole quotient is not rounded down.
llvm::Value* divide_lanes(unsigned opcode, llvm::Value* dividend, llvm::Value* divisor,
                          llvm::IRBuilder<>& builder) {
  using llvm::Instruction;
  const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  llvm::Type* const reals = dividend->getType()->getWithNewType(builder.getDoubleTy());
  const auto to_real = is_signed ? Instruction::SIToFP : Instruction::UIToFP;
  llvm::Value* const reciprocal = builder.CreateFDiv(llvm::ConstantFP::get(reals, 1 + 0x1p-40),
                                                     builder.CreateCast(to_real, divisor, reals));
  llvm::Value* const quotient = builder.CreateCast(
      is_signed ? Instruction::FPToSI : Instruction::FPToUI,
      builder.CreateFMul(builder.CreateCast(to_real, dividend, reals), reciprocal),
      dividend->getType());
  return opcode == Instruction::SDiv || opcode == Instruction::UDiv
             ? quotient
             : builder.CreateSub(dividend, builder.CreateMul(quotient, divisor));
}

} // namespace

active_threads::active_threads(llvm::Function& region, const region_set& regions,
                               const kernel_interface& interface)
    : region_(region), regions_(regions) {
  constexpr std::array<unsigned, HCAMP_AXES> likely_side = {256, 16, 8};
  for (unsigned axis = 0; axis < interface.rank; ++axis)
    tile[axis] =
        interface.has_fixed_tile() ? interface.tile[axis] : likely_side[interface.rank - 1];
  std::multimap<std::size_t, thread_guard> by_length;
  for (thread_guard& tests : guards_of_effects(region)) {
    llvm::erase_if(tests, [&](const auto& test) { return !is_predictable(*test.first); });
    for (const auto& test : tests)
      follows_levels_ |= inputs_of(*test.first)->test(kept_before);
    by_length.emplace(tests.size(), tests);
  }
  // A thread that passes a guard has passed those further out.
  for (const llvm::ArrayRef tests : llvm::make_second_range(by_length))
    if (llvm::none_of(guards, [&](const thread_guard& outer) {
          return tests.take_back(outer.size()) == llvm::ArrayRef(outer);
        }))
      guards.emplace_back(tests);
}

bool active_threads::is_predictable(const llvm::Value& value) const {
  const std::optional<parameter_set> inputs = inputs_of(value);
  if (!inputs || inputs->test(tile_x) || inputs->test(tile_y) || inputs->test(tile_z))
    return false;
  llvm::SetVector<const llvm::Value*> parts;
  parts.insert(&value);
  for (std::size_t next = 0; next < parts.size(); ++next)
    if (const auto* const step = llvm::dyn_cast<llvm::Instruction>(parts[next])) {
      const std::optional<kept_kind> kind = regions_.kind_read_by(*step);
      const bool has_vector_form =
          llvm::isa<llvm::BinaryOperator, llvm::ICmpInst, llvm::SelectInst, llvm::CastInst,
                    llvm::FreezeInst, llvm::MinMaxIntrinsic>(step) &&
          step->getType()->isIntegerTy() &&
          (llvm::isSafeToSpeculativelyExecute(step) || step->getType()->getIntegerBitWidth() <= 32);
      if (kind ? kind == kept_kind::own : !has_vector_form && follows_column(*step))
        return false;
      parts.insert(step->value_op_begin(), step->value_op_end());
    }
  return true;
}

bool active_threads::can_tabulate(const llvm::Value& value) const {
  return is_predictable(value) && follows_column(value);
}

llvm::Value* active_threads::spread(llvm::Value* value, llvm::IRBuilder<>& builder,
                                    value_map& copies) const {
  const auto count =
      llvm::cast<llvm::VectorType>(copies[region_.getArg(thread_x)]->getType())->getElementCount();
  if (!follows_column(*value))
    return builder.CreateVectorSplat(count, recompute(value, builder, copies));
  if (llvm::Value* const known = copies.lookup(value))
    return known;
  llvm::Value* result = nullptr;
  if (const auto* const limit = llvm::dyn_cast<llvm::MinMaxIntrinsic>(value)) {
    llvm::Value* const left = spread(limit->getLHS(), builder, copies);
    result = builder.CreateBinaryIntrinsic(limit->getIntrinsicID(), left,
                                           spread(limit->getRHS(), builder, copies));
  } else if (auto* const division = llvm::cast<llvm::Instruction>(value);
             !llvm::isSafeToSpeculativelyExecute(division)) {
    llvm::Value* const dividend = spread(division->getOperand(0), builder, copies);
    result = divide_lanes(division->getOpcode(), dividend,
                          spread(division->getOperand(1), builder, copies), builder);
  } else {
    llvm::Instruction* const copy = llvm::cast<llvm::Instruction>(value)->clone();
    copy->dropPoisonGeneratingAnnotations();
    copy->mutateType(llvm::VectorType::get(value->getType(), count));
    for (llvm::Use& operand : copy->operands())
      operand.set(spread(operand, builder, copies));
    result = builder.Insert(copy);
  }
  return copies[value] = result;
}

llvm::Value* active_threads::passing(const thread_guard& tests, llvm::IRBuilder<>& builder,
                                     value_map& copies) const {
  llvm::Value* all = spread(builder.getTrue(), builder, copies);
  for (const auto& [condition, holds] : tests) {
    llvm::Value* const result = builder.CreateFreeze(spread(condition, builder, copies));
    all = builder.CreateAnd(all, holds ? result : builder.CreateNot(result));
  }
  return all;
}

/// What the tile keeps is taken for the stride of a tree's level, and an argument for a size.
constant_evaluator active_threads::sample(unsigned thread, unsigned stride) const {
  return constant_evaluator([=, this](llvm::Value& leaf) -> llvm::Constant* {
    const std::array<unsigned, thread_slot - thread_x + 1> place = {
        thread % tile[0], thread / tile[0] % tile[1], thread / tile[0] / tile[1], 1, 1, 1, thread};
    if (const auto* const parameter = llvm::dyn_cast<llvm::Argument>(&leaf))
      return leaf.getType()->isIntegerTy() && parameter->getArgNo() <= thread_slot
                 ? llvm::ConstantInt::get(leaf.getType(), place[parameter->getArgNo() - thread_x])
                 : llvm::Constant::getNullValue(leaf.getType());
    const auto* const load = llvm::dyn_cast<llvm::LoadInst>(&leaf);
    if (load == nullptr || !leaf.getType()->isIntegerTy() || !is_known_in_advance(leaf))
      return nullptr;
    return llvm::ConstantInt::get(
        leaf.getType(),
        regions_.kind_read_by(*load) == kept_kind::same_in_all_tiles ? stride : tile[0]);
  });
}

thread_guard active_threads::usual_outcomes() const {
  thread_guard outcomes = guards.empty() ? thread_guard() : guards.front();
  for (unsigned thread = 0; thread < samples(); ++thread)
    if (constant_evaluator evaluate = sample(thread, 1); may_pass(evaluate, outcomes)) {
      for (llvm::Instruction& test : llvm::instructions(region_))
        if (llvm::isa<llvm::ICmpInst>(test) && ranges::is_range_test(test) && can_tabulate(test))
          outcomes.emplace_back(&test, evaluate.number(&test) != 0);
      break;
    }
  return outcomes;
}

bool active_threads::breaks_stride(llvm::Value& address, std::int64_t stride,
                                   unsigned lanes) const {
  const auto offset_for = [&](unsigned thread) -> std::optional<std::int64_t> {
    llvm::Constant* const place = sample(thread, 8)(&address);
    const auto* const number =
        place == nullptr
            ? nullptr
            : llvm::dyn_cast_or_null<llvm::ConstantInt>(llvm::ConstantFoldCastOperand(
                  llvm::Instruction::PtrToInt, place, llvm::Type::getInt64Ty(place->getContext()),
                  region_.getDataLayout()));
    return number != nullptr ? std::optional(number->getSExtValue()) : std::nullopt;
  };
  const unsigned middle = llvm::alignDown(std::min(tile[0], samples()) / 2, lanes);
  const auto first = offset_for(middle), last = offset_for(middle + lanes - 1);
  return first && last && *last - *first != stride * (lanes - 1);
}

double active_threads::share(unsigned lanes) const {
  double sum = 0;
  unsigned levels = 0;
  for (unsigned stride = 1; stride < std::max(2U, samples()); stride *= 4) {
    const auto is_active = [&](unsigned thread) {
      constant_evaluator evaluate = sample(thread, stride);
      return llvm::any_of(guards, [&](const auto& tests) { return may_pass(evaluate, tests); });
    };
    unsigned active = 0;
    for (unsigned first = 0; first < samples(); first += lanes)
      if (llvm::any_of(llvm::seq(first, std::min(first + lanes, samples())), is_active))
        active += lanes;
    sum += static_cast<double>(active) / std::max(lanes, samples());
    levels += active != 0 ? 1 : 0;
    if (!follows_levels_)
      break;
  }
  return levels != 0 ? sum / levels : 1;
}

} // namespace hcamp::compiler::cpu
