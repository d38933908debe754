#include "targets/cpu/widen_memory.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Module.h>

namespace hcamp::compiler::cpu {
namespace {

class access_widener {
public:
  access_widener(wide_builder& builder, const llvm::Instruction& access,
                 llvm::ArrayRef<lane_values> operands, llvm::Value* mask)
      : builder_(builder), access_(access), operands_(operands), mask_(mask),
        first_address_(operands.back().first),
        type_(llvm::getLoadStoreType(const_cast<llvm::Instruction*>(&access))),
        bytes_(static_cast<std::int64_t>(access.getDataLayout().getTypeStoreSize(type_))),
        alignment_(std::min(llvm::getLoadStoreAlignment(const_cast<llvm::Instruction*>(&access)),
                            llvm::commonAlignment(llvm::Align(sizeof(double)), bytes_))) {}

  llvm::Value* widen(shape address) {
    if (type_->isAggregateType() || type_->isVectorTy() || !llvm::isPowerOf2_64(bytes_) ||
        !(type_->isIntegerTy(1) || access_.getDataLayout().typeSizeEqualsStoreSize(type_)))
      return lane_by_lane();
    if (address.is_uniform())
      return store_last_lane();
    if (address.is_varying())
      return scattered(operands_.back().wide);
    if (!address.is_guess) {
      if (mask_ != nullptr && operands_.back().stride_holds != nullptr)
        first_address_ = builder_.choose(
            operands_.back().stride_holds, [&] { return first_address_; },
            [&] { return first_address_from_active_lane(address.stride); });
      return strided(address.stride);
    }
    return builder_.choose(
        operands_.back().stride_holds, [&] { return strided(address.stride); },
        [&] { return is_load() ? scattered(operands_.back().wide) : lane_by_lane(); });
  }

private:
  bool is_load() const { return llvm::isa<llvm::LoadInst>(access_); }
  llvm::Value* lane_by_lane() { return builder_.lane_by_lane(access_, operands_, mask_); }

  /// A `bool` takes a byte of memory, but a vector of them would take a bit each.
  llvm::Type* element_type() { return type_->isIntegerTy(1) ? builder_.getInt8Ty() : type_; }
  llvm::Type* vector_type() { return builder_.wide_type(element_type()); }
  llvm::Value* loaded(llvm::Value* vector) {
    return builder_.CreateTruncOrBitCast(vector, builder_.wide_type(type_));
  }
  llvm::Value* stored() {
    return builder_.CreateZExtOrBitCast(builder_.wide(operands_.front()), vector_type());
  }

  bool has_masked_form() const {
    const instruction_set& processor = builder_.processor;
    return bytes_ <= 8 &&
           (processor.has_mask_registers || (processor.has_masked_access && bytes_ >= 4));
  }

  /// Where lane 0 would be if its index had not overflowed.
  llvm::Value* first_address_from_active_lane(std::int64_t stride) {
    llvm::Value* const lane = builder_.CreateBinaryIntrinsic(
        llvm::Intrinsic::cttz,
        builder_.CreateZExt(builder_.mask_bits(mask_), builder_.getInt64Ty()), builder_.getTrue());
    return builder_.CreatePtrAdd(builder_.CreateExtractElement(operands_.back().wide, lane),
                                 builder_.CreateMul(lane, builder_.getInt64(-stride)));
  }

  llvm::Value* store_last_lane() {
    llvm::Value* lane = builder_.getInt64(builder_.lanes - 1);
    if (mask_ != nullptr)
      lane = builder_.CreateSub(builder_.getIntN(builder_.lanes, builder_.lanes - 1),
                                builder_.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz,
                                                               builder_.mask_bits(mask_),
                                                               builder_.getTrue()));
    return builder_.CreateAlignedStore(builder_.CreateExtractElement(stored(), lane),
                                       first_address_, alignment_);
  }

  llvm::Value* strided(std::int64_t stride) {
    constexpr std::int64_t widest_shuffle = 4;
    if (std::abs(stride) == bytes_ && (mask_ == nullptr || has_masked_form()))
      return adjacent(stride < 0);
    if (is_load() && stride == 0)
      return builder_.broadcast(builder_.CreateAlignedLoad(type_, first_address_, alignment_));
    if (is_load() && mask_ == nullptr && stride > 0 && stride % bytes_ == 0 &&
        stride / bytes_ <= widest_shuffle)
      return load_and_shuffle(static_cast<unsigned>(stride / bytes_));
    if (is_load() && mask_ == nullptr && !builder_.processor.has_mask_registers)
      return load_one_by_one(stride);
    return scattered(
        builder_.CreatePtrAdd(first_address_, builder_.steps(builder_.getInt32Ty(), stride)));
  }

  /// With constant offsets, this beats AVX2's gather.
  llvm::Value* load_one_by_one(std::int64_t stride) {
    llvm::Value* vector = llvm::PoisonValue::get(builder_.wide_type(type_));
    for (std::int64_t lane = 0; lane < builder_.lanes; ++lane) {
      llvm::Value* const address =
          builder_.CreatePtrAdd(first_address_, builder_.getInt64(lane * stride));
      vector = builder_.CreateInsertElement(
          vector, builder_.CreateAlignedLoad(type_, address, alignment_), lane);
    }
    return vector;
  }

  llvm::Value* adjacent(bool descends) {
    const auto in_memory_order = [&](llvm::Value* vector) {
      return descends ? builder_.CreateVectorReverse(vector) : vector;
    };
    llvm::Value* const lowest = builder_.CreatePtrAdd(
        first_address_, builder_.getInt64(descends ? -bytes_ * (builder_.lanes - 1) : 0));
    if (is_load() && mask_ == nullptr)
      return loaded(in_memory_order(builder_.CreateAlignedLoad(vector_type(), lowest, alignment_)));
    if (is_load())
      return loaded(in_memory_order(
          builder_.CreateMaskedLoad(vector_type(), lowest, alignment_, in_memory_order(mask_),
                                    llvm::Constant::getNullValue(vector_type()))));
    if (mask_ == nullptr)
      return builder_.CreateAlignedStore(in_memory_order(stored()), lowest, alignment_);
    return builder_.CreateMaskedStore(in_memory_order(stored()), lowest, alignment_,
                                      in_memory_order(mask_));
  }

  /// Reads from the first lane's element to the last one's and no further: the second half ends
  /// there, and so overlaps the first.
  llvm::Value* load_and_shuffle(unsigned step) {
    const unsigned half = builder_.lanes / 2 * step;
    const unsigned second_start = half - (step - 1);
    const auto load = [&](unsigned start) {
      return builder_.CreateAlignedLoad(
          llvm::FixedVectorType::get(element_type(), half),
          builder_.CreateConstGEP1_32(element_type(), first_address_, start), alignment_);
    };
    llvm::SmallVector<int> picks;
    for (unsigned element = 0; element < 2 * half; element += step)
      picks.push_back(static_cast<int>(element < half ? element : half + element - second_start));
    llvm::Value* const low = load(0);
    return loaded(builder_.CreateShuffleVector(low, load(second_start), picks));
  }

  llvm::Value* scattered(llvm::Value* addresses) {
    const bool has_instruction =
        is_load() ? has_masked_form() : builder_.processor.has_mask_registers;
    if (mask_ != nullptr && (!has_instruction || bytes_ < 4))
      return lane_by_lane();
    if (!is_load())
      return builder_.CreateMaskedScatter(stored(), addresses, alignment_, mask_);
    return loaded(builder_.CreateMaskedGather(vector_type(), addresses, alignment_, mask_,
                                              llvm::Constant::getNullValue(vector_type())));
  }

  wide_builder& builder_;
  const llvm::Instruction& access_;
  llvm::ArrayRef<lane_values> operands_;
  llvm::Value* mask_;
  llvm::Value* first_address_;
  llvm::Type* type_;
  std::int64_t bytes_;
  llvm::Align alignment_;
};

struct reduction {
  llvm::Intrinsic::ID intrinsic;
  llvm::APInt identity;
};

std::optional<reduction> reduction_for(const llvm::AtomicRMWInst& atomic) {
  using llvm::APInt;
  using llvm::AtomicRMWInst;
  namespace id = llvm::Intrinsic;
  const unsigned bits = atomic.getType()->getScalarSizeInBits();
  switch (atomic.getOperation()) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub:
    return reduction{id::vector_reduce_add, APInt::getZero(bits)};
  case AtomicRMWInst::And:
    return reduction{id::vector_reduce_and, APInt::getAllOnes(bits)};
  case AtomicRMWInst::Or:
    return reduction{id::vector_reduce_or, APInt::getZero(bits)};
  case AtomicRMWInst::Xor:
    return reduction{id::vector_reduce_xor, APInt::getZero(bits)};
  case AtomicRMWInst::Max:
    return reduction{id::vector_reduce_smax, APInt::getSignedMinValue(bits)};
  case AtomicRMWInst::Min:
    return reduction{id::vector_reduce_smin, APInt::getSignedMaxValue(bits)};
  case AtomicRMWInst::UMax:
    return reduction{id::vector_reduce_umax, APInt::getZero(bits)};
  case AtomicRMWInst::UMin:
    return reduction{id::vector_reduce_umin, APInt::getAllOnes(bits)};
  default:
    return std::nullopt;
  }
}

} // namespace

llvm::Value* widen_access(wide_builder& builder, const llvm::Instruction& access,
                          llvm::ArrayRef<lane_values> operands, shape address, llvm::Value* mask) {
  return access_widener(builder, access, operands, mask).widen(address);
}

llvm::Value* widen_atomic(wide_builder& builder, const llvm::AtomicRMWInst& atomic,
                          llvm::ArrayRef<lane_values> operands, llvm::Value* mask) {
  const bool has_one_address = operands.front().wide == nullptr;
  const std::optional<reduction> combination =
      has_one_address && atomic.use_empty() ? reduction_for(atomic) : std::nullopt;
  if (!combination)
    return builder.lane_by_lane(atomic, operands, mask);
  llvm::Value* const contributions =
      builder.blend(mask, builder.wide(operands.back()),
                    builder.broadcast(builder.getInt(combination->identity)));
  llvm::Instruction* const combined = atomic.clone();
  combined->setOperand(0, operands.front().first);
  combined->setOperand(1, builder.CreateUnaryIntrinsic(combination->intrinsic, contributions));
  builder.Insert(combined);
  return llvm::PoisonValue::get(builder.wide_type(atomic.getType()));
}

} // namespace hcamp::compiler::cpu
