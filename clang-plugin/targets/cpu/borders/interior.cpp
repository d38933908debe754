#include "targets/cpu/borders/interior.h"

#include "targets/cpu/borders/index_range.h"
#include "targets/cpu/thread/precomputation.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler::cpu {
namespace {

using llvm::Instruction;
using llvm::Value;

bool rises_by_one(shape form) { return form.is_linear() && form.stride == 1 && !form.is_guess; }

bool follows_from_position(const Value& value) {
  const std::optional<parameter_set> inputs = inputs_of(value);
  return inputs && !inputs->test(thread_slot);
}

llvm::SetVector<const Value*> sources_of_addresses(const llvm::Function& region) {
  llvm::SetVector<const Value*> sources;
  for (const Instruction& instruction : llvm::instructions(region))
    if (const Value* const address = llvm::getLoadStorePointerOperand(&instruction))
      sources.insert(address);
  for (std::size_t next = 0; next < sources.size(); ++next)
    if (const auto* const step = llvm::dyn_cast<Instruction>(sources[next]))
      sources.insert(step->value_op_begin(), step->value_op_end());
  return sources;
}

/// An instruction whose operand `index` is an `int` that rises by 1 along the row, and whose others
/// are known in advance.
struct border {
  Instruction* instruction;
  unsigned index;
  index_range range;
  shape inside;
};

std::optional<shape> shape_between_borders(const Instruction& instruction, shape index,
                                           shape_source shape_of) {
  if (llvm::isa<llvm::ICmpInst>(instruction))
    return shape::uniform();
  if (llvm::isa<llvm::SelectInst>(instruction))
    return index;
  shape guess = shape_of_result(instruction, shape_of);
  if (!std::exchange(guess.is_guess, false))
    return std::nullopt;
  return guess.stride == 0 ? shape::uniform() : guess;
}

class border_finder {
public:
  explicit border_finder(llvm::Function& region) : analysis_(region) {
    const llvm::SetVector<const Value*> in_addresses = sources_of_addresses(region);
    for (llvm::BasicBlock* block : analysis_.flow.order())
      for (Instruction& instruction : *block) {
        if (llvm::isa<llvm::PHINode>(instruction) || instruction.isTerminator())
          continue;
        const bool matters = llvm::isa<llvm::ICmpInst>(instruction)
                                 ? is_costly_test(instruction)
                                 : in_addresses.contains(&instruction);
        if (!matters || !add_border(instruction))
          inside_[&instruction] =
              shape_of_result(instruction, [&](const Value* value) { return shape_of(value); });
      }
  }

  bool has_masks() const {
    return llvm::any_of(analysis_.flow.order(), [&](const llvm::BasicBlock* block) {
      return analysis_.shapes.diverges(block);
    });
  }

  llvm::SmallVector<border> borders;
  shape_map exact_shapes;

private:
  shape shape_of(const Value* value) const {
    return inside_.contains(value) ? inside_.lookup(value) : analysis_.shapes.of(value);
  }

  /// A test around a loop is too rare to be worth another version.
  bool is_costly_test(const Instruction& test) const {
    return analysis_.flow.loops().empty() || analysis_.flow.loop_of(test.getParent()) != nullptr;
  }

  bool add_border(Instruction& instruction) {
    const auto differs = [&](const Value* operand) { return !shape_of(operand).is_uniform(); };
    if (llvm::count_if(instruction.operands(), differs) != 1)
      return false;
    const llvm::Use& index = *llvm::find_if(instruction.operands(), differs);
    const auto is_known = [&](const Value* operand) {
      return operand == index || follows_from_position(*operand);
    };
    if (!rises_by_one(shape_of(index)) || !index->getType()->isIntegerTy(32) ||
        !llvm::all_of(instruction.operands(), is_known))
      return false;
    const std::optional<shape> inside = shape_between_borders(
        instruction, shape_of(index), [&](const Value* value) { return shape_of(value); });
    const auto range = inside ? range_of(*index, analysis_, exact_shapes) : std::nullopt;
    if (!range || !follows_from_position(*range->lowest))
      return false;
    borders.push_back({&instruction, index.getOperandNo(), *range, *inside});
    exact_shapes[&instruction] = inside_[&instruction] = *inside;
    return true;
  }

  region_analysis analysis_;
  shape_map inside_;
};

/// Counts the threads from one on that do not cross a border.
class border_distance {
public:
  border_distance(llvm::IRBuilder<>& builder, value_source early, const border& next)
      : builder_(builder), early_(early), border_(next), instruction_(*next.instruction),
        first_(early(next.range.lowest)) {}

  Value* count() {
    return builder_.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, from_lowest(),
                                          early_(border_.range.spread));
  }

private:
  Value* from_lowest() {
    if (const auto* const test = llvm::dyn_cast<llvm::ICmpInst>(&instruction_))
      return with_same_result(border_.index == 0 ? test->getPredicate()
                                                 : test->getSwappedPredicate());
    if (llvm::isa<llvm::SelectInst>(instruction_))
      return provided(builder_.CreateICmpEQ(early_(instruction_.getOperand(0)),
                                            builder_.getInt1(border_.index == 1)),
                      up_to(builder_.CreateSub(first_, builder_.getInt32(1))));
    const bool is_signed = check_needed(instruction_) == linearity_check::as_signed;
    if (llvm::isa<llvm::CastInst>(instruction_))
      return until_overflow(is_signed);
    if (const auto* const call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction_))
      return within_limit(*call, is_signed);
    return instruction_.isIntDivRem() ? with_same_quotient(is_signed) : with_same_high_bits();
  }

  Value* other() { return early_(instruction_.getOperand(1 - border_.index)); }

  /// The threads until the index is `last`, with that one.
  Value* up_to(Value* last) {
    return builder_.CreateBinaryIntrinsic(llvm::Intrinsic::uadd_sat,
                                          builder_.CreateSub(last, first_), builder_.getInt32(1));
  }
  Value* until_overflow(bool is_signed) {
    return up_to(builder_.getInt32(is_signed ? INT32_MAX : UINT32_MAX));
  }
  Value* provided(Value* condition, Value* threads) {
    return builder_.CreateSelect(condition, threads, builder_.getInt32(0));
  }

  Value* with_same_result(llvm::CmpInst::Predicate predicate) {
    Value* const before_bound = builder_.CreateSub(other(), first_);
    if (llvm::CmpInst::isEquality(predicate))
      return before_bound;
    const auto is_low = llvm::ICmpInst::isLT(predicate) || llvm::ICmpInst::isLE(predicate)
                            ? predicate
                            : llvm::CmpInst::getInversePredicate(predicate);
    return builder_.CreateSelect(builder_.CreateICmp(is_low, first_, other()),
                                 llvm::ICmpInst::isLT(is_low) ? before_bound : up_to(other()),
                                 until_overflow(llvm::CmpInst::isSigned(predicate)));
  }

  /// A minimum has an upper limit. A maximum, a magnitude and a saturated difference have a lower.
  Value* within_limit(const llvm::IntrinsicInst& call, bool is_signed) {
    using llvm::CmpInst;
    const llvm::Intrinsic::ID kind = call.getIntrinsicID();
    Value* const limit = kind == llvm::Intrinsic::abs ? builder_.getInt32(0) : other();
    const CmpInst::Predicate at_most = is_signed ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE;
    if (kind == llvm::Intrinsic::smin || kind == llvm::Intrinsic::umin)
      return provided(builder_.CreateICmp(at_most, first_, limit), up_to(limit));
    return provided(builder_.CreateICmp(at_most, limit, first_), until_overflow(is_signed));
  }

  Value* with_same_quotient(bool is_signed) {
    Value* const divisor = builder_.CreateBinaryIntrinsic(
        llvm::Intrinsic::umax, builder_.CreateFreeze(other()), builder_.getInt32(1));
    Value* const threads = builder_.CreateBinaryIntrinsic(
        llvm::Intrinsic::umin, builder_.CreateSub(divisor, builder_.CreateURem(first_, divisor)),
        until_overflow(is_signed));
    return is_signed
               ? provided(builder_.CreateIsNotNeg(builder_.CreateOr(first_, divisor)), threads)
               : threads;
  }

  /// The bits that may change are those that a shift drops, or a mask's lowest ones or zeros.
  Value* with_same_high_bits() {
    Value* const one = builder_.getInt32(1);
    Value* const lowest_are_ones = instruction_.isShift()
                                       ? builder_.CreateSub(builder_.CreateShl(one, other()), one)
                                   : border_.inside.is_uniform() ? builder_.CreateNot(other())
                                                                 : other();
    Value* const low_bits = builder_.CreateAnd(
        lowest_are_ones, builder_.CreateNot(builder_.CreateAdd(lowest_are_ones, one)));
    return up_to(builder_.CreateOr(first_, low_bits));
  }

  llvm::IRBuilder<>& builder_;
  value_source early_;
  const border& border_;
  const Instruction& instruction_;
  Value* first_;
};

} // namespace

interior find_interior(llvm::Function& region) {
  const border_finder finder(region);
  const auto is_index = [](const border& next) {
    return !llvm::isa<llvm::ICmpInst>(next.instruction);
  };
  if (llvm::none_of(finder.borders, is_index) && (finder.borders.empty() || !finder.has_masks()))
    return {};

  interior found{finder.exact_shapes};
  found.length = make_evaluator(region, [&](llvm::IRBuilder<>& builder, value_source early) {
    Value* least = builder.getInt32(UINT32_MAX);
    for (const border& next : finder.borders)
      least = builder.CreateBinaryIntrinsic(
          llvm::Intrinsic::umin, least,
          builder.CreateFreeze(border_distance(builder, early, next).count()));
    return least;
  });
  return found;
}

} // namespace hcamp::compiler::cpu
