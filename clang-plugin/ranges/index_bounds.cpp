/// \file
/// The part of bounds that tests the usual address: an index into one view or variable. It keeps
/// that form, so that the targets still see the address's pattern.
#include "ranges/bounds.h"

#include <numeric>

namespace hcamp::compiler::ranges {
namespace {

using llvm::Value;
namespace id = llvm::Intrinsic;

/// An address as `start + index * unit + rest`, where the index is a sum of scaled terms.
struct indexing {
  bool collect(Value* address, const llvm::DataLayout& layout) {
    llvm::APInt constant(64, 0);
    for (start = address; auto* const step = llvm::dyn_cast<llvm::GEPOperator>(start);
         start = step->getPointerOperand())
      if (!step->collectOffset(layout, 64, terms, constant))
        return false;
    for (const auto& [term, scale] : terms)
      unit = std::gcd(unit, scale.getSExtValue());
    if (unit == 0)
      return false;
    shift = llvm::divideFloorSigned(constant.getSExtValue(), unit);
    rest = constant.getSExtValue() - shift * unit;
    return true;
  }

  /// Vector code tests twice as many lanes at once if the index keeps its 32 bits.
  llvm::CastInst* extension() const {
    auto* const cast = llvm::dyn_cast<llvm::CastInst>(terms.front().first);
    return terms.size() == 1 && terms.front().second == unit && shift == 0 &&
                   llvm::isa_and_nonnull<llvm::SExtInst, llvm::ZExtInst>(cast) &&
                   cast->getSrcTy()->getIntegerBitWidth() <= 32
               ? cast
               : nullptr;
  }

  Value* index(llvm::IRBuilder<>& builder) const {
    if (llvm::CastInst* const cast = extension())
      return builder.CreateIntCast(cast->getOperand(0), builder.getInt32Ty(),
                                   llvm::isa<llvm::SExtInst>(cast));
    Value* sum = builder.getInt64(shift);
    for (const auto& [term, scale] : llvm::reverse(terms))
      sum =
          builder.CreateAdd(builder.CreateMul(builder.CreateSExtOrTrunc(term, builder.getInt64Ty()),
                                              builder.getInt64(scale.getSExtValue() / unit)),
                            sum);
    return sum;
  }

  Value* start = nullptr;
  llvm::MapVector<Value*, llvm::APInt> terms;
  std::int64_t unit = 0;
  std::int64_t shift = 0;
  std::int64_t rest = 0;
};

/// Whether an optimiser could give the test one value and the access another, as for a product that
/// has overflowed. The cure hides the index's pattern from the targets.
bool may_be_unsettled(const Value* index, llvm::SmallPtrSetImpl<const Value*>& seen) {
  const auto* const step = llvm::dyn_cast<llvm::Instruction>(index);
  if (step == nullptr || step->mayReadFromMemory() || llvm::isa<llvm::FreezeInst>(step) ||
      !seen.insert(step).second)
    return llvm::isa<llvm::UndefValue>(index);
  constexpr unsigned most_steps = 64;
  const bool multiplies =
      step->getOpcode() == llvm::Instruction::Mul || step->getOpcode() == llvm::Instruction::Shl;
  return seen.size() > most_steps || llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(step) ||
         (multiplies && !step->getType()->isIntegerTy(64) && step->hasPoisonGeneratingFlags()) ||
         llvm::any_of(step->operands(),
                      [&](const Value* operand) { return may_be_unsettled(operand, seen); });
}

/// There are `count` valid indices, and `below` of them are negative.
struct index_span {
  /// For an access to the bytes from `from` to `to` of each unit.
  index_span(llvm::IRBuilder<>& builder, Value* bytes_before, Value* bytes_after, std::int64_t unit,
             std::int64_t from, std::int64_t to) {
    Value* const size = builder.getInt64(unit);
    below = builder.CreateUDiv(builder.CreateAdd(bytes_before, builder.getInt64(from)), size);
    Value* const room =
        builder.CreateAdd(builder.CreateMul(below, size), builder.CreateAdd(bytes_after, size));
    count = builder.CreateUDiv(
        builder.CreateBinaryIntrinsic(id::usub_sat, room, builder.getInt64(to)), size);
  }

  void keep_to_32_bits(llvm::IRBuilder<>& builder, bool is_unsigned) {
    const auto at_most = [&](Value* value, Value* limit) {
      return builder.CreateBinaryIntrinsic(id::umin, value, limit);
    };
    Value* const kept = at_most(below, builder.getInt64(is_unsigned ? 0 : INT32_MAX));
    Value* const rest =
        builder.CreateBinaryIntrinsic(id::usub_sat, count, builder.CreateSub(below, kept));
    Value* const most = is_unsigned ? builder.getInt64(UINT32_MAX)
                                    : builder.CreateAdd(kept, builder.getInt64(1U << 31));
    count = builder.CreateTrunc(at_most(rest, most), builder.getInt32Ty());
    below = builder.CreateTrunc(kept, builder.getInt32Ty());
  }

  /// 0 if there is no valid index.
  Value* last(llvm::IRBuilder<>& builder) const {
    Value* const one = llvm::ConstantInt::get(count->getType(), 1);
    return builder.CreateSub(builder.CreateBinaryIntrinsic(id::usub_sat, count, one), below);
  }

  Value* below;
  Value* count;
};

} // namespace

std::optional<tested_address> bounds::test_index(llvm::IRBuilder<>& builder, Value* address,
                                                 std::uint64_t bytes, llvm::Align alignment) {
  indexing form;
  const std::optional<unsigned> number =
      form.collect(address, body_.getDataLayout()) ? origins_.started_by(form.start) : std::nullopt;
  if (!number || number == origins::unchecked)
    return std::nullopt;
  const memory& source = origins_.all()[*number];
  const anchor& base = anchor_of(*number);
  const bool is_view = source.form == memory::kind::view;

  // The members of one element share their test.
  const bool is_in_element =
      source.element_bytes == form.unit && form.rest + bytes <= source.element_bytes;
  const index_span whole(at_start_, base.bytes_before, base.bytes_after, form.unit,
                         is_in_element ? 0 : form.rest,
                         is_in_element ? form.unit : form.rest + bytes);
  index_span valid = whole;
  const bool is_unsigned = llvm::isa_and_nonnull<llvm::ZExtInst>(form.extension());
  if (form.extension() != nullptr)
    valid.keep_to_32_bits(at_start_, is_unsigned);

  llvm::Type* const unit = llvm::ArrayType::get(builder.getInt8Ty(), form.unit);
  const auto element = [&](Value* start, Value* index) {
    Value* const wide = builder.CreateIntCast(index, builder.getInt64Ty(), !is_unsigned);
    return builder.CreateConstGEP1_64(builder.getInt8Ty(), builder.CreateGEP(unit, start, wide),
                                      form.rest);
  };
  Value* index = form.index(builder);
  if (llvm::SmallPtrSet<const Value*, 16> seen; may_be_unsettled(index, seen))
    index = builder.CreateFreeze(index);
  tested_address result{builder.CreateICmpULT(builder.CreateAdd(index, valid.below), valid.count),
                        element(form.start, index)};

  const bool has_an_element = is_view ? is_in_element && form.unit <= HCAMP_STAND_IN_BYTES
                                      : form.rest + bytes <= source.bytes;
  if (!has_an_element || !llvm::isAligned(alignment, form.unit))
    return result;
  if (is_view && !is_unsigned) {
    Value* const not_above = builder.CreateBinaryIntrinsic(id::smin, index, valid.last(at_start_));
    result.readable =
        element(form.start, builder.CreateBinaryIntrinsic(id::smax, not_above,
                                                          at_start_.CreateNeg(valid.below)));
    return result;
  }
  // An empty view may lie at the very end of its buffer.
  Value* const start =
      is_view ? builder.CreateGEP(unit, form.start,
                                  at_start_.CreateBinaryIntrinsic(id::smin, whole.last(at_start_),
                                                                  builder.getInt64(0)))
              : form.start;
  result.readable =
      element(start, builder.CreateBinaryIntrinsic(id::umin, index, valid.last(at_start_)));
  return result;
}

} // namespace hcamp::compiler::ranges
