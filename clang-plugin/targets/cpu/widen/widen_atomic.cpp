#include "targets/cpu/widen/widen_instruction.h"

#include "targets/cpu/widen/widen_memory.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace hcamp::compiler::cpu {
namespace {

using atomic_operation = llvm::AtomicRMWInst::BinOp;

class atomic_widener {
public:
  atomic_widener(wide_builder& builder, const llvm::AtomicRMWInst& atomic,
                 llvm::ArrayRef<lane_values> operands, llvm::Value* mask)
      : builder_(builder), atomic_(atomic), operands_(operands), mask_(mask),
        bytes_(atomic.getDataLayout().getTypeStoreSize(atomic.getType())),
        joining_(atomic.getOperation() == atomic_operation::Sub    ? atomic_operation::Add
                 : atomic.getOperation() == atomic_operation::FSub ? atomic_operation::FAdd
                                                                   : atomic.getOperation()) {}

  llvm::Value* widen() {
    const lane_values& address = operands_[0];
    if (address.wide == nullptr)
      return identity() != nullptr && (atomic_.use_empty() || joining_ == atomic_operation::Add)
                 ? combine_lanes()
                 : lane_by_lane();
    if (atomic_.getSyncScopeID() != llvm::SyncScope::SingleThread || identity() == nullptr ||
        !builder_.processor.has_masked_access || !is_word(atomic_.getType()))
      return lane_by_lane();
    if (address.first != nullptr && builder_.rows == 1)
      return update_neighbours();
    const bool counts =
        joining_ == atomic_operation::Add && atomic_.use_empty() && operands_[1].wide == nullptr;
    const auto bins = counts && builder_.lanes >= 2 * few_bins
                          ? lane_indices::of(builder_, address.wide, bytes_)
                          : std::nullopt;
    if (!bins)
      return lane_by_lane();
    return builder_.choose(
        builder_.CreateNot(bins->are_below(builder_, few_bins, mask_)),
        [&] { return lane_by_lane(); }, [&] { return count_in_bins(*bins); }, 1);
  }

private:
  static constexpr unsigned few_bins = 16;

  llvm::Value* lane_by_lane() { return builder_.lane_by_lane(atomic_, operands_, mask_); }
  llvm::Value* no_result() { return llvm::PoisonValue::get(builder_.wide_type(atomic_.getType())); }
  llvm::Value* join(llvm::Value* left, llvm::Value* right) {
    return llvm::buildAtomicRMWValue(joining_, builder_, left, right);
  }

  /// Null if the order of the updates matters.
  llvm::Constant* identity() const {
    llvm::Type* const type = atomic_.getType();
    switch (joining_) {
      using enum llvm::AtomicRMWInst::BinOp;
    case Add:
    case Or:
    case Xor:
    case UMax:
      return llvm::Constant::getNullValue(type);
    case And:
    case UMin:
      return llvm::Constant::getAllOnesValue(type);
    case Min:
      return builder_.getInt(llvm::APInt::getSignedMaxValue(8 * bytes_));
    case Max:
      return builder_.getInt(llvm::APInt::getSignedMinValue(8 * bytes_));
    case FAdd:
      return llvm::ConstantFP::getNegativeZero(type);
    case FMin:
    case FMax:
      return llvm::ConstantFP::getQNaN(type);
    default:
      return nullptr;
    }
  }

  /// Joins the vector's halves until `length` elements are left.
  llvm::Value* fold(llvm::Value* vector, unsigned length) {
    for (unsigned half = builder_.lanes / 2; half >= length; half /= 2) {
      llvm::Value* const low = builder_.slice(vector, 0, half);
      vector = join(low, builder_.slice(vector, half, half));
    }
    return vector;
  }

  llvm::Value* total_of(llvm::Value* values) {
    if (joining_ != atomic_operation::Add || operands_[1].wide != nullptr || mask_ == nullptr)
      return builder_.CreateExtractElement(fold(values, 1), std::uint64_t{0});
    llvm::Value* const count =
        builder_.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, builder_.mask_bits(mask_));
    return builder_.CreateMul(builder_.CreateZExtOrTrunc(count, atomic_.getType()),
                              operands_[1].first);
  }

  llvm::Value* combine_lanes() {
    llvm::Value* const values =
        builder_.blend(mask_, builder_.wide(operands_[1]), builder_.broadcast(identity()));
    llvm::Instruction* const combined = atomic_.clone();
    combined->setOperand(0, operands_[0].first);
    combined->setOperand(1, total_of(values));
    builder_.Insert(combined);
    if (atomic_.use_empty())
      return no_result();
    llvm::Value* sums = values;
    for (unsigned distance = 1; distance < builder_.lanes; distance *= 2)
      sums =
          join(sums, builder_.CreateShuffleVector(
                         llvm::Constant::getNullValue(sums->getType()), sums,
                         llvm::createSequentialMask(builder_.lanes - distance, builder_.lanes, 0)));
    llvm::Value* const of_earlier_lanes = builder_.CreateSub(sums, values);
    return llvm::buildAtomicRMWValue(atomic_.getOperation(), builder_, builder_.broadcast(combined),
                                     of_earlier_lanes);
  }

  /// Gives the earlier values.
  llvm::Value* update_vector(llvm::Value* start, llvm::Value* values, llvm::Value* active) {
    llvm::Value* const earlier =
        builder_.CreateMaskedLoad(values->getType(), start, atomic_.getAlign(), active);
    builder_.CreateMaskedStore(
        llvm::buildAtomicRMWValue(atomic_.getOperation(), builder_, earlier, values), start,
        atomic_.getAlign(), active);
    return earlier;
  }

  llvm::Value* update_neighbours() {
    llvm::Value* const start = builder_.CreateFreeze(operands_[0].first);
    llvm::Value* const in_line =
        builder_.CreatePtrAdd(start, builder_.steps(builder_.getInt64Ty(), bytes_));
    llvm::Value* const active = mask_ != nullptr ? mask_ : builder_.broadcast(builder_.getTrue());
    llvm::Value* const strays =
        builder_.CreateLogicalAnd(active, builder_.CreateICmpNE(operands_[0].wide, in_line));
    return builder_.choose(
        builder_.CreateNot(builder_.any(strays)),
        [&] { return update_vector(start, builder_.wide(operands_[1]), active); },
        [&] { return lane_by_lane(); });
  }

  /// Each 16 lanes' numbers, as bytes, pass by the 16 bins.
  llvm::Value* count_in_bins(const lane_indices& bins) {
    llvm::Type* const small = builder_.wide_type(builder_.getInt8Ty());
    llvm::Value* const numbers = builder_.blend(mask_, builder_.CreateTrunc(bins.numbers, small),
                                                llvm::Constant::getAllOnesValue(small));
    llvm::Value* const own =
        builder_.CreateAnd(builder_.steps(builder_.getInt8Ty(), 1), few_bins - 1);
    llvm::Value* counts = llvm::Constant::getNullValue(small);
    for (unsigned turn = 0; turn < few_bins; ++turn) {
      llvm::SmallVector<int> picks;
      for (unsigned lane = 0; lane < builder_.lanes; ++lane)
        picks.push_back(static_cast<int>(lane - lane % few_bins + (lane + turn) % few_bins));
      llvm::Value* const hits =
          builder_.CreateICmpEQ(builder_.CreateShuffleVector(numbers, picks), own);
      counts = builder_.CreateSub(counts, builder_.CreateSExt(hits, small));
    }
    llvm::Value* const each = builder_.CreateVectorSplat(few_bins, operands_[1].first);
    counts = builder_.CreateZExt(fold(counts, few_bins), each->getType());
    update_vector(bins.base, builder_.CreateMul(counts, each), builder_.CreateIsNotNull(counts));
    return no_result();
  }

  wide_builder& builder_;
  const llvm::AtomicRMWInst& atomic_;
  llvm::ArrayRef<lane_values> operands_;
  llvm::Value* mask_;
  const unsigned bytes_;
  const atomic_operation joining_; ///< Makes one update of two.
};

} // namespace

llvm::Value* widen_atomic(wide_builder& builder, const llvm::AtomicRMWInst& atomic,
                          llvm::ArrayRef<lane_values> operands, llvm::Value* mask) {
  return atomic_widener(builder, atomic, operands, mask).widen();
}

} // namespace hcamp::compiler::cpu
