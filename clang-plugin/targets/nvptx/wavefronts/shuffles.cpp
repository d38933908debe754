#include "targets/nvptx/wavefronts/shuffles.h"

#include "ir/primitives.h"
#include "ordering/pauses.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace hcamp::compiler::nvptx {
namespace {

constexpr std::uint32_t whole_warp = ~0U;
constexpr unsigned halves = HCAMP_WAVEFRONT_THREADS / warp_threads;

/// Null unless the value follows from the lane alone.
llvm::Constant* value_in_lane(llvm::Value* value, unsigned lane, unsigned& steps_left) {
  auto* const step = llvm::dyn_cast<llvm::Instruction>(value);
  if (step == nullptr)
    return llvm::dyn_cast<llvm::Constant>(value);
  if (primitive::calls(*step, primitive::thread))
    return primitive::axis_of(llvm::cast<llvm::CallInst>(*step)) == 0
               ? llvm::ConstantInt::get(step->getType(), lane)
               : nullptr;
  if (steps_left == 0 || llvm::isa<llvm::PHINode>(step) || step->mayReadOrWriteMemory())
    return nullptr;
  --steps_left;
  llvm::SmallVector<llvm::Constant*> operands;
  for (llvm::Value* operand : step->operand_values())
    if (operands.emplace_back(value_in_lane(operand, lane, steps_left)) == nullptr)
      return nullptr;
  return llvm::ConstantFoldInstOperands(step, operands, step->getDataLayout());
}

/// Whom each lane reads. Empty if that is not known.
llvm::SmallVector<unsigned> sources_of(llvm::CallInst& read) {
  llvm::SmallVector<unsigned> sources;
  for (unsigned lane = 0; lane < HCAMP_WAVEFRONT_THREADS; ++lane) {
    unsigned steps_left = 32;
    const auto* const source = llvm::dyn_cast_or_null<llvm::ConstantInt>(
        value_in_lane(read.getArgOperand(1), lane, steps_left));
    if (source == nullptr)
      return {};
    sources.push_back(source->getZExtValue() % HCAMP_WAVEFRONT_THREADS);
  }
  return sources;
}

/// Each half of the wavefront may read either half, so an exchange takes up to four shuffles.
class read_builder : llvm::IRBuilder<> {
public:
  explicit read_builder(llvm::ArrayRef<llvm::Instruction*> reads)
      : IRBuilder(reads.front()), reads_(reads),
        sources_(sources_of(llvm::cast<llvm::CallInst>(*reads.front()))),
        lane_(CreateIntrinsic(llvm::Intrinsic::nvvm_read_ptx_sreg_laneid, {}, {})) {}

  std::array<llvm::Value*, halves> build(bool has_one_source) {
    if (has_one_source) {
      llvm::Value* const result =
          shuffle(CreateSelect(reads_low_half(0), offer(0), offer(1)), source(0));
      return {result, result};
    }
    if (sources_.empty())
      return {read_anywhere(0), read_anywhere(1)};
    llvm::Value* const common = common_source();
    return {read_as_known(0, common != nullptr ? common : source(0)),
            read_as_known(1, common != nullptr ? common : source(1))};
  }

private:
  llvm::Value* offer(unsigned half) const { return reads_[half]->getOperand(0); }
  llvm::Value* source(unsigned half) const { return reads_[half]->getOperand(1); }
  llvm::Value* reads_low_half(unsigned half) {
    return CreateIsNull(CreateAnd(source(half), warp_threads));
  }

  /// The hardware takes the source modulo 32.
  llvm::Value* shuffle(llvm::Value* value, llvm::Value* from) {
    llvm::Value*& known = shuffles_[{value, from}];
    if (known == nullptr)
      known = from == lane_ ? value
                            : CreateIntrinsic(llvm::Intrinsic::nvvm_shfl_sync_idx_i32, {},
                                              {getInt32(whole_warp), CreateFreeze(value),
                                               CreateFreeze(from), getInt32(warp_threads - 1)});
    return known;
  }

  llvm::Value* read_anywhere(unsigned half) {
    llvm::Value* const low = shuffle(offer(0), source(half));
    llvm::Value* const high = shuffle(offer(1), source(half));
    return CreateSelect(reads_low_half(half), low, high);
  }

  /// A rotation or a swap that serves all the lanes of both halves which read another.
  llvm::Value* common_source() {
    for (const auto operation : {llvm::Instruction::Add, llvm::Instruction::Xor}) {
      llvm::SmallSetVector<unsigned, 2> amounts;
      for (const auto& [lane, from] : llvm::enumerate(sources_))
        if (from != lane)
          amounts.insert((operation == llvm::Instruction::Add ? from - lane : from ^ lane) %
                         warp_threads);
      if (amounts.size() == 1)
        return amounts[0] == 0 ? lane_ : CreateBinOp(operation, lane_, getInt32(amounts[0]));
    }
    return nullptr;
  }

  llvm::Value* is_among(std::uint32_t lanes) {
    if (llvm::isMask_32(lanes))
      return CreateICmpULT(lane_, getInt32(std::popcount(lanes)));
    if (llvm::isMask_32(~lanes))
      return CreateICmpUGE(lane_, getInt32(std::popcount(~lanes)));
    return CreateTrunc(CreateLShr(getInt32(lanes), lane_), getInt1Ty());
  }

  llvm::Value* read_as_known(unsigned half, llvm::Value* from) {
    std::array<std::uint32_t, halves> readers{};
    for (unsigned lane = 0; lane < warp_threads; ++lane)
      if (const unsigned own = half * warp_threads + lane; sources_[own] != own)
        readers[sources_[own] / warp_threads] |= 1U << lane;
    llvm::Value* result = (readers[0] | readers[1]) != whole_warp ? offer(half) : nullptr;
    for (const auto& [other, lanes] : llvm::enumerate(readers))
      if (lanes != 0) {
        llvm::Value* const value = shuffle(offer(other), from);
        result = result != nullptr ? CreateSelect(is_among(lanes), value, result) : value;
      }
    return result;
  }

  llvm::ArrayRef<llvm::Instruction*> reads_;
  llvm::SmallVector<unsigned> sources_;
  llvm::Value* lane_;
  llvm::DenseMap<std::pair<llvm::Value*, llvm::Value*>, llvm::Value*> shuffles_;
};

llvm::Value* vote(llvm::CallInst& ballot, const thread_copies& copies) {
  llvm::IRBuilder<> builder(&ballot);
  llvm::Value* mask = builder.getInt64(0);
  for (unsigned half = 0; half < halves; ++half) {
    llvm::Value* const votes = builder.CreateIntrinsic(
        llvm::Intrinsic::nvvm_vote_ballot_sync, {},
        {builder.getInt32(whole_warp),
         builder.CreateIsNotNull(value_in(copies, half, ballot.getArgOperand(0)))});
    mask = builder.CreateOr(
        builder.CreateShl(builder.CreateZExt(votes, mask->getType()), half * warp_threads), mask);
  }
  return mask;
}

} // namespace

void lower_exchanges(llvm::Function& body, const thread_copies& copies) {
  llvm::Module& module = *body.getParent();
  // Nothing is replaced before the end, since `copies` names the old instructions.
  llvm::SmallVector<std::pair<llvm::Instruction*, llvm::Value*>> results;
  for (llvm::CallInst* ballot : primitive::calls_of(module, primitive::ballot))
    results.emplace_back(ballot, vote(*ballot, copies));
  for (llvm::CallInst* first : primitive::calls_of(module, primitive::read_lane))
    if (const auto reads = copies.find(first); reads != copies.end()) {
      const std::array values =
          read_builder(reads->second)
              .build(first->getArgOperand(1) == reads->second[1]->getOperand(1));
      for (unsigned half = 0; half < halves; ++half)
        results.emplace_back(reads->second[half], values[half]);
    }
  // A result may be the very value that a lane offered, and that the result of another exchange.
  std::vector<llvm::WeakTrackingVH> replacements;
  llvm::append_range(replacements, llvm::make_second_range(results));
  for (const auto& [result, replacement] : llvm::zip(results, replacements))
    primitive::replace(*result.first, replacement);

  for (llvm::CallInst* step : primitive::calls_of(module, primitive::barrier))
    if (ordering::pause_of(*step) != ordering::pause::barrier) {
      llvm::IRBuilder<> builder(step);
      primitive::replace(*step, builder.CreateIntrinsic(llvm::Intrinsic::nvvm_bar_warp_sync, {},
                                                        {builder.getInt32(whole_warp)}));
    }
}

} // namespace hcamp::compiler::nvptx
