#include "targets/cpu/widen/widen_instruction.h"

#include "ir/primitives.h"
#include "targets/cpu/memory/prefetching.h"
#include "targets/cpu/widen/vector_math.h"
#include "targets/cpu/widen/widen_memory.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler::cpu {
namespace {

using llvm::Instruction;

bool is_scalar(const llvm::Type* type) { return type->isIntOrPtrTy() || type->isFloatingPointTy(); }

class instruction_widener {
public:
  instruction_widener(wide_builder& builder, const Instruction& instruction, value_lookup values_of,
                      const shape_analysis& shapes, llvm::Value* mask)
      : builder_(builder), instruction_(instruction), values_of_(values_of), shapes_(shapes),
        mask_(mask),
        index_(piecewise_operand(instruction, [&](auto* value) { return shapes.of(value); })) {
    for (llvm::Value* operand : instruction.operands())
      operands_.push_back(values_of(operand));
  }

  lane_values widen() {
    if (primitive::is_for_wavefront(instruction_))
      return widen_exchange(builder_, llvm::cast<llvm::CallInst>(instruction_), operands_, mask_);
    const shape result = shapes_.of(&instruction_);
    if (is_prefetch(instruction_) && !result.is_uniform()) {
      widen_prefetch(builder_, instruction_, operands_.front(), operand_shape(0));
      return {};
    }
    if (result.is_uniform() || llvm::isa<llvm::FenceInst>(instruction_))
      return {builder_.Insert(scalar_copy(0)), nullptr, nullptr};
    lane_values values{nullptr, wide_form(), nullptr};
    // What follows from a lane's number in its wavefront is constant.
    if (auto* const made = llvm::dyn_cast_or_null<Instruction>(values.wide))
      if (llvm::Constant* const known = llvm::ConstantFoldInstruction(made, made->getDataLayout()))
        values.wide = known;
    if (result.is_linear())
      add_linear_form(values, result);
    return values;
  }

private:
  shape operand_shape(unsigned position) const {
    return shapes_.of(instruction_.getOperand(position));
  }

  Instruction* scalar_copy(unsigned row) const {
    Instruction* const copy = instruction_.clone();
    for (const auto& [operand, values] : llvm::zip(copy->operands(), operands_))
      operand.set(builder_.first_of(values, row));
    return copy;
  }

  llvm::Value* harmless_copy(unsigned row, llvm::Value* operand) {
    Instruction* const copy = scalar_copy(row);
    copy->setOperand(index_, operand);
    // Where lane 0 goes on to use a sum, LLVM may rely on it not to wrap.
    if (mask_ != nullptr || shapes_.of(&instruction_).is_guess || copy->getType()->isPointerTy() ||
        !llvm::programUndefinedIfPoison(&instruction_))
      copy->dropPoisonGeneratingAnnotations();
    copy->dropUBImplyingAttrsAndMetadata();
    return builder_.Insert(copy);
  }

  /// The instruction's result for an active or inactive lane whose operand `index_` is given.
  /// It neither traps nor is poison.
  llvm::Value* evaluate_at(unsigned row, llvm::Value* operand) {
    llvm::Value* const other =
        operands_.size() > 1 ? builder_.first_of(operands_[1 - index_], row) : nullptr;
    switch (instruction_.getOpcode()) {
    case Instruction::Or:
      return builder_.CreateAdd(operand, other);
    case Instruction::SDiv:
      return builder_.CreateUDiv(operand, other);
    case Instruction::SRem:
      return builder_.CreateURem(operand, other);
    case Instruction::ZExt:
      return builder_.CreateIntCast(operand, instruction_.getType(), instruction_.hasNonNeg());
    default:
      return harmless_copy(row, operand);
    }
  }

  /// Dead code unless an address needs it: the wide form never relies on it.
  void add_linear_form(lane_values& values, shape result) {
    if (llvm::isa<llvm::SelectInst>(instruction_) && operand_shape(0).is_varying())
      return add_linear_choice(values, result, operands_[0].wide, 1);
    if (llvm::isa<llvm::MinMaxIntrinsic>(instruction_) && result.stride != 0 &&
        !operand_shape(1 - index_).is_uniform())
      return add_linear_choice(values, result, builder_.CreateICmpEQ(values.wide, wide_operand(0)),
                               0);
    llvm::SmallVector<llvm::Value*> conditions;
    for (const lane_values& operand : operands_)
      if (operand.stride_holds != nullptr)
        conditions.push_back(operand.stride_holds);
    const bool is_exact = is_level(instruction_, [&](auto* value) { return shapes_.of(value); });
    values.first = builder_.for_each_row([&](unsigned row) {
      llvm::Value* const operand = builder_.first_of(operands_[index_], row);
      if (is_exact)
        return harmless_copy(row, operand);
      llvm::Value* const first = evaluate_at(row, operand);
      check_stride(row, first, result, conditions);
      // The line goes on beyond a clamp or a mirror, where a masked access may still use it.
      return llvm::isa<llvm::MinMaxIntrinsic>(instruction_) || is_magnitude(instruction_) ? operand
                                                                                          : first;
    });
    // A select's operand that is not chosen may be poison.
    for (llvm::Value*& condition : conditions)
      condition = builder_.CreateFreeze(condition);
    if (!conditions.empty())
      values.stride_holds = builder_.CreateAnd(conditions);
  }

  void check_stride(unsigned row, llvm::Value* first_result, shape result,
                    llvm::SmallVectorImpl<llvm::Value*>& conditions) {
    // A parameter's lane 0 is always a real thread's.
    const linearity_check check = check_needed(instruction_);
    if (check == linearity_check::none ||
        (!result.is_guess && llvm::isa<llvm::Argument>(instruction_.getOperand(0))))
      return;
    const auto span = [&](const llvm::Value* like, std::int64_t stride) {
      return llvm::ConstantInt::getSigned(like->getType(), stride * (builder_.row_lanes - 1));
    };
    const std::int64_t stride = operand_shape(index_).stride;
    llvm::Value* const first = builder_.first_of(operands_[index_], row);
    llvm::Value* const last = builder_.CreateAdd(first, span(first, stride));
    llvm::Value* const lowest = stride < 0 ? last : first;
    conditions.push_back(builder_.CreateICmp(
        check == linearity_check::as_signed ? llvm::CmpInst::ICMP_SLE : llvm::CmpInst::ICMP_ULE,
        lowest, stride < 0 ? first : last));
    if (instruction_.isCast())
      return;
    const unsigned opcode = instruction_.getOpcode();
    if (opcode == Instruction::And) {
      // The bits that change along the row must lie in the mask's lowest run of ones, or of zeros.
      llvm::Value* const bits = operands_[1 - index_].first;
      llvm::Value* const kept = result.stride != 0 ? bits : builder_.CreateNot(bits);
      llvm::Value* const carried =
          builder_.CreateAdd(kept, llvm::ConstantInt::get(kept->getType(), 1));
      conditions.push_back(builder_.CreateICmpULE(
          builder_.CreateXor(first, last), builder_.CreateAnd(kept, builder_.CreateNot(carried))));
      return;
    }
    conditions.push_back(
        builder_.CreateICmpEQ(builder_.CreateSub(evaluate_at(row, last), first_result),
                              span(first_result, result.stride)));
    if (opcode == Instruction::SDiv || opcode == Instruction::SRem)
      conditions.push_back(builder_.CreateIsNotNeg(builder_.CreateOr(lowest, operands_[1].first)));
  }

  /// The stride holds if all lanes choose the same operand, and that has it.
  void add_linear_choice(lane_values& values, shape result, llvm::Value* choices,
                         unsigned if_true) {
    choices = builder_.CreateFreeze(choices);
    for (const unsigned arm : {if_true, if_true + 1}) {
      if (operand_shape(arm).is_varying() || operand_shape(arm).stride != result.stride)
        continue;
      llvm::Value* holds = builder_.all(arm == if_true ? choices : builder_.CreateNot(choices));
      if (operands_[arm].stride_holds != nullptr)
        holds = builder_.CreateLogicalAnd(holds, operands_[arm].stride_holds);
      const bool is_first = values.first == nullptr;
      values.first = builder_.for_each_row([&](unsigned row) {
        llvm::Value* const own = builder_.first_of(operands_[arm], row);
        return is_first ? own : builder_.CreateSelect(holds, own, builder_.first_of(values, row));
      });
      values.stride_holds = is_first ? holds : builder_.CreateOr(values.stride_holds, holds);
    }
  }

  llvm::Value* wide_operand(unsigned position) { return builder_.wide(operands_[position]); }

  llvm::Value* wide_form() {
    if (const auto* const atomic = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction_))
      return widen_atomic(builder_, *atomic, operands_, mask_);
    const bool is_plain = !instruction_.isAtomic() && !instruction_.isVolatile();
    if (is_plain && llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction_))
      return widen_access({builder_, instruction_, operands_, mask_}, shapes_, values_of_);
    llvm::Value* const result = is_plain ? vector_form() : nullptr;
    return result != nullptr ? result : builder_.lane_by_lane(instruction_, operands_, mask_);
  }

  /// Gives null if there is none.
  llvm::Value* vector_form() {
    if (const auto* const part = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction_))
      return builder_.CreateExtractValue(wide_operand(0), part->getIndices());
    if (const auto* const part = llvm::dyn_cast<llvm::InsertValueInst>(&instruction_))
      return builder_.CreateInsertValue(wide_operand(0), wide_operand(1), part->getIndices());
    if (!is_scalar(instruction_.getType()) ||
        !llvm::all_of(instruction_.operands(),
                      [](const llvm::Value* value) { return is_scalar(value->getType()); }))
      return nullptr;
    if (llvm::Value* const remainder = widen_remainder(builder_, instruction_, operands_, mask_))
      return remainder;
    if (const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction_))
      return widen_call(*call);
    if (instruction_.isIntDivRem() && !llvm::isa<llvm::Constant>(instruction_.getOperand(1)))
      return divides_row() ? divide_row() : widen_division();
    if (llvm::Value* const estimate = estimate_reciprocal_root(builder_, instruction_, operands_))
      return estimate;

    Instruction* const copy = instruction_.clone();
    copy->dropUnknownNonDebugMetadata();
    copy->mutateType(builder_.wide_type(instruction_.getType()));
    for (unsigned position = 0; position < operands_.size(); ++position) {
      const bool may_stay_scalar = llvm::isa<llvm::GetElementPtrInst>(copy) ||
                                   (llvm::isa<llvm::SelectInst>(copy) && position == 0);
      copy->setOperand(position, may_stay_scalar && operand_shape(position).is_uniform()
                                     ? operands_[position].first
                                     : wide_operand(position));
    }
    return builder_.Insert(copy);
  }

  bool divides_row() const {
    return instruction_.getType()->isIntegerTy(32) && builder_.rows == 1 &&
           is_exactly_linear(operand_shape(0)) && operand_shape(0).stride == 1 &&
           operands_[0].stride_holds == nullptr && operand_shape(1).is_uniform();
  }

  /// Neighbouring numbers pass at most one multiple of a large divisor, so one division serves all.
  llvm::Value* divide_row() {
    llvm::Value* const first = builder_.CreateFreeze(operands_[0].first);
    llvm::Value* const divisor = builder_.CreateFreeze(operands_[1].first);
    const auto from_first = [&] {
      llvm::Value* const rests =
          builder_.CreateAdd(builder_.broadcast(builder_.CreateURem(first, divisor)),
                             builder_.steps(first->getType(), 1));
      llvm::Value* const whole = builder_.broadcast(divisor);
      if (instruction_.getOpcode() == Instruction::SRem ||
          instruction_.getOpcode() == Instruction::URem)
        return builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, rests,
                                              builder_.CreateSub(rests, whole));
      return builder_.CreateAdd(
          builder_.broadcast(builder_.CreateUDiv(first, divisor)),
          builder_.CreateZExt(builder_.CreateICmpUGE(rests, whole), whole->getType()));
    };
    return builder_.choose(
        builder_.CreateAnd(
            builder_.CreateICmpSGE(divisor, builder_.getInt32(builder_.lanes)),
            builder_.CreateICmpULE(first, builder_.getInt32(INT32_MAX - builder_.lanes))),
        from_first, [&] { return widen_division(); });
  }

  /// x86 divides integers one at a time, but a double holds a 32-bit quotient exactly.
  llvm::Value* widen_division() {
    if (instruction_.getType()->getIntegerBitWidth() > 32)
      return nullptr;
    const unsigned opcode = instruction_.getOpcode();
    const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
    llvm::Value* const dividend = wide_operand(0);
    llvm::Value* const divisor = wide_operand(1);
    const auto as_real = [&](llvm::Value* value) {
      return builder_.CreateCast(is_signed ? Instruction::SIToFP : Instruction::UIToFP, value,
                                 builder_.wide_type(builder_.getDoubleTy()));
    };
    llvm::Value* const numerator = as_real(dividend);
    llvm::Value* const quotient =
        builder_.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI,
                            builder_.CreateFDiv(numerator, as_real(divisor)), dividend->getType());
    if (opcode == Instruction::SDiv || opcode == Instruction::UDiv)
      return quotient;
    return builder_.CreateSub(dividend, builder_.CreateMul(quotient, divisor));
  }

  llvm::Value* widen_call(const llvm::CallInst& call) {
    if (llvm::Value* const result = call_vector_math(builder_, call, operands_, mask_))
      return result;
    const llvm::Intrinsic::ID intrinsic = call.getIntrinsicID();
    if (!llvm::isTriviallyVectorizable(intrinsic))
      return nullptr;
    llvm::SmallVector<llvm::Value*> arguments;
    for (unsigned position = 0; position < call.arg_size(); ++position) {
      const bool is_scalar_only = llvm::isVectorIntrinsicWithScalarOpAtArg(intrinsic, position);
      if (is_scalar_only && !operand_shape(position).is_uniform())
        return nullptr;
      arguments.push_back(is_scalar_only ? operands_[position].first : wide_operand(position));
    }
    llvm::CallInst* const wide =
        builder_.CreateIntrinsic(builder_.wide_type(call.getType()), intrinsic, arguments);
    wide->copyIRFlags(&call);
    return wide;
  }

  wide_builder& builder_;
  const Instruction& instruction_;
  value_lookup values_of_;
  llvm::SmallVector<lane_values> operands_;
  const shape_analysis& shapes_;
  llvm::Value* mask_;
  unsigned index_; ///< The operand that a linear result follows.
};

} // namespace

lane_values widen_instruction(wide_builder& builder, const Instruction& instruction,
                              value_lookup values_of, const shape_analysis& shapes,
                              llvm::Value* mask) {
  builder.SetCurrentDebugLocation(instruction.getDebugLoc());
  return instruction_widener(builder, instruction, values_of, shapes, mask).widen();
}

} // namespace hcamp::compiler::cpu
