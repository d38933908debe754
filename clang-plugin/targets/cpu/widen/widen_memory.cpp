#include "targets/cpu/widen/widen_memory.h"

#include "analysis/index_pattern.h"
#include "analysis/pieces.h"
#include "targets/cpu/memory/prefetching.h"
#include "targets/cpu/memory/streaming.h"
#include "targets/cpu/thread/thread_function.h"
#include "targets/cpu/widen/transposition.h"

#include <llvm/IR/Module.h>

namespace hcamp::compiler::cpu {
namespace {

class access_widener : wide_access {
public:
  access_widener(const wide_access& access, const shape_analysis& shapes, value_lookup values_of)
      : wide_access(access), shapes_(shapes), values_of_(values_of), starts_(address()),
        pointer_(*llvm::getLoadStorePointerOperand(&instruction)),
        index_(varying_index(&pointer_, shapes)) {
    const auto* const extension =
        index_.place != nullptr ? llvm::dyn_cast<llvm::CastInst>(index_.place->get()) : nullptr;
    if (extension != nullptr && builder.rows == 1 && extension->getSrcTy()->isIntegerTy(32) &&
        extension->getDestTy()->isIntegerTy(64) && index_.element_bytes != 0)
      extension_ = extension;
  }

  llvm::Value* widen() {
    const shape form = shapes_.of(&pointer_);
    if (!has_vector_form() || (form.is_uniform() && type->isArrayTy()))
      return lane_by_lane();
    if (form.is_uniform())
      return store_last_lane();
    if (can_move_by_columns(*this))
      return widen_by_columns(*this, form);
    const auto in_pieces = [&] {
      if (!has_runs(form))
        return in_no_order(form);
      auto pieces = pieces_of(pointer_, shapes_);
      llvm::erase_if(pieces, [&](address_piece piece) {
        return piece.stride != form.stride &&
               (!is_load() || (piece.stride != 0 && std::abs(piece.stride) != bytes));
      });
      return in_runs(pieces, [&] { return in_no_order(form); });
    };
    const auto without_stride = [&] {
      return widen_by_pattern(*this, shapes_, values_of_, in_pieces);
    };
    if (form.is_varying())
      return without_stride();
    if (has_runs(form) && builder.is_at_border)
      return in_pieces();
    // The lanes beyond a border are often the very ones that a guard keeps out.
    if (has_runs(form) && mask != nullptr && extension_ != nullptr &&
        builder.lanes <= 2 * builder.processor.register_lanes)
      return in_runs(address_piece{form.stride, address_piece::anchor::guess}, without_stride);
    const bool may_have_overflowed = mask != nullptr && address().stride_holds != nullptr;
    if (form.is_guess || (may_have_overflowed && builder.rows > 1))
      return builder.choose(
          address().stride_holds, [&] { return strided(form.stride); }, without_stride);
    // At shorter odds, LLVM computes both sides and selects one.
    constexpr unsigned odds_against_overflow = 2000;
    if (may_have_overflowed)
      starts_.first = builder.choose(
          address().stride_holds, [&] { return address().first; },
          [&] { return first_address_from_active_lane(form.stride); }, odds_against_overflow);
    return strided(form.stride);
  }

private:
  bool has_runs(shape likely) const {
    return likely.is_guess && has_masked_form() &&
           ((fields == 1 && std::abs(likely.stride) == bytes) ||
            (is_load() && (likely.stride == 0 || gains_from_shuffles(likely.stride, true))));
  }

  llvm::Value* in_no_order(shape likely) {
    if (!likely.is_varying() && !has_runs(likely) && (!is_load() || fields > 1))
      return lane_by_lane();
    // Made anew, or the lanes' addresses would be computed early for several accesses to share.
    return widen_scattered(
        *this, extension_ == nullptr
                   ? address().wide
                   : address_with(index_.place,
                                  builder.CreateCast(extension_->getOpcode(),
                                                     values_of_(extension_->getOperand(0)).wide,
                                                     builder.wide_type(extension_->getType())),
                                  values_of_));
  }

  bool has_vector_form() const {
    return !field_type->isAggregateType() && !field_type->isVectorTy() && fields > 0 &&
           llvm::isPowerOf2_64(bytes) &&
           (field_type->isIntegerTy(1) ||
            instruction.getDataLayout().typeSizeEqualsStoreSize(field_type));
  }

  llvm::Value* address_of(unsigned lane, std::int64_t stride, std::int64_t offset = 0) {
    return builder.CreatePtrAdd(builder.first_of(starts_, lane / builder.row_lanes),
                                builder.getInt64(lane % builder.row_lanes * stride + offset));
  }

  /// Where lane 0 would be if its index had not overflowed.
  llvm::Value* first_address_from_active_lane(std::int64_t stride) {
    // The last lane stands in if none is active.
    llvm::Value* const candidates =
        builder.CreateOr(builder.CreateZExt(builder.mask_bits(mask), builder.getInt64Ty()),
                         std::uint64_t{1} << (builder.lanes - 1));
    llvm::Value* const lane =
        builder.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, candidates, builder.getTrue());
    return builder.CreatePtrAdd(
        builder.CreateFreeze(builder.CreateExtractElement(address().wide, lane)),
        builder.CreateMul(lane, builder.getInt64(-stride)));
  }

  /// Moves the lanes of each piece together, if no lane is left over. An `int` index is quicker to
  /// compare than an address, and as good if it is far from wrapping.
  llvm::Value* in_runs(llvm::ArrayRef<address_piece> pieces, wide_builder::emitter otherwise) {
    const bool by_index = extension_ != nullptr;
    const lane_values key = by_index ? values_of_(extension_->getOperand(0)) : address();
    llvm::Value* const keys = builder.CreateFreeze(key.wide);
    llvm::SmallVector<access_widener, 4> runs;
    llvm::Value* covered = llvm::Constant::getNullValue(builder.wide_type(builder.getInt1Ty()));
    for (const address_piece piece : pieces) {
      const std::int64_t step =
          piece.stride / static_cast<std::int64_t>(by_index ? index_.element_bytes : 1);
      const unsigned end =
          piece.through == address_piece::anchor::last_thread ? builder.row_lanes - 1 : 0;
      access_widener& run = runs.emplace_back(*this);
      run.starts_.first = builder.for_each_row([&](unsigned row) {
        if (piece.through == address_piece::anchor::guess)
          return builder.CreateFreeze(builder.first_of(key, row));
        llvm::Value* const own = builder.CreateExtractElement(keys, row * builder.row_lanes + end);
        return by_index ? builder.CreateSub(own, builder.getInt32(step * end))
                        : builder.CreatePtrAdd(own, builder.getInt64(-step * end));
      });
      llvm::Value*& start = run.starts_.first;
      llvm::Value* const in_line = builder.CreateICmpEQ(
          keys, by_index ? builder.CreateAdd(builder.broadcast(start),
                                             builder.steps(start->getType(), step))
                         : run.lined_up(step));
      if (by_index)
        start =
            address_with(index_.place, builder.CreateSExt(start, builder.getInt64Ty()), values_of_);
      covered = builder.CreateOr(covered, in_line);
      if (pieces.size() > 1)
        run.mask = mask != nullptr ? builder.CreateAnd(mask, in_line) : in_line;
      run.may_be_idle_ = mask != nullptr || piece.through == address_piece::anchor::guess;
    }
    if (by_index)
      covered = builder.CreateAnd(
          covered, builder.CreateICmpULT(keys, builder.broadcast(builder.getInt32(1 << 30))));
    if (mask != nullptr)
      covered = builder.CreateOr(covered, builder.CreateNot(mask));
    const auto move_runs = [&] {
      llvm::Value* result = nullptr;
      for (const auto& [run, piece] : llvm::zip(runs, pieces))
        if (llvm::Value* const part = run.strided(piece.stride))
          result = result != nullptr ? builder.blend(run.mask, part, result) : part;
      return result;
    };
    return builder.choose(builder.all(covered), move_runs, otherwise, pieces.size() > 1 ? 200 : 8);
  }

  llvm::Value* store_last_lane() {
    llvm::Value* lane = builder.getInt64(builder.lanes - 1);
    if (mask != nullptr)
      lane =
          builder.CreateSub(builder.getIntN(builder.lanes, builder.lanes - 1),
                            builder.CreateBinaryIntrinsic(
                                llvm::Intrinsic::ctlz, builder.mask_bits(mask), builder.getTrue()));
    return builder.CreateAlignedStore(builder.CreateExtractElement(stored(), lane), starts_.first,
                                      alignment);
  }

  llvm::Value* strided(std::int64_t stride) {
    if (fields == 1 && std::abs(stride) == bytes && (mask == nullptr || has_masked_form()))
      return adjacent(stride);
    if (is_load() && fields == 1 && stride == bytes && bytes <= 8 &&
        view_of(instruction.getOperand(0)))
      return load_within_pages();
    if (is_load() && stride == 0)
      return load_once_a_row();
    if (stride == 0 && builder.rows == 1 && !type->isArrayTy())
      return store_last_lane();
    if (gains_from_shuffles(stride, mask != nullptr))
      return is_load() ? load_and_shuffle(stride / bytes) : shuffle_and_store(stride / bytes);
    if (fields == 1 && mask == nullptr)
      return one_by_one(stride);
    return widen_scattered(*this, lined_up(stride));
  }

  llvm::Value* lined_up(std::int64_t stride) {
    return builder.in_pieces(builder.row_lanes, [&](unsigned lane) {
      return builder.CreatePtrAdd(
          address_of(lane, stride),
          builder.slice(builder.steps(builder.getInt32Ty(), stride), 0, builder.row_lanes));
    });
  }

  bool gains_from_shuffles(std::int64_t stride, bool is_masked) const {
    const std::int64_t step = stride / bytes;
    const bool needs_mask = is_masked || (!is_load() && step > fields);
    const bool has_wide_shuffles = builder.processor.has_mask_registers;
    return step > 1 && stride % bytes == 0 && step >= fields &&
           step <= (has_wide_shuffles && (is_load() || fields > 1) ? 8 : 4) &&
           (!needs_mask || (has_wide_shuffles && has_masked_form()));
  }

  /// Without a masked load, a row reads its inactive lanes too if they share the others' page.
  llvm::Value* load_within_pages() {
    constexpr unsigned page_bytes = 4096;
    access_widener whole = *this;
    whole.mask = nullptr;
    llvm::SmallVector<llvm::Value*> fits;
    whole.starts_.first = builder.for_each_row([&](unsigned row) {
      llvm::Value* const start =
          builder.unless_idle(builder.slice(mask, row * builder.row_lanes, builder.row_lanes),
                              builder.first_of(starts_, row));
      fits.push_back(builder.CreateICmpULE(
          builder.CreateAnd(builder.CreatePtrToInt(start, builder.getInt64Ty()), page_bytes - 1),
          builder.getInt64(page_bytes - builder.row_lanes * bytes)));
      return start;
    });
    return builder.choose(
        builder.CreateAnd(fits), [&] { return whole.adjacent(bytes); },
        [&] {
          return builder.lane_by_lane(instruction, lane_values{.wide = lined_up(bytes)}, mask);
        },
        100);
  }

  llvm::Value* load_once_a_row() {
    return loaded([&](unsigned field) {
      return builder.in_pieces(builder.row_lanes, [&](unsigned lane) {
        llvm::Value* from = address_of(lane, 0, field * bytes);
        if (mask != nullptr && (builder.rows > 1 || may_be_idle_))
          from = builder.CreateSelect(
              builder.CreateOrReduce(builder.slice(mask, lane, builder.row_lanes)), from,
              harmless_address());
        return builder.CreateVectorSplat(
            builder.row_lanes, builder.CreateAlignedLoad(element_type(), from, alignment));
      });
    });
  }

  /// What a row with no active lane reads.
  llvm::Value* harmless_address() {
    return builder.GetInsertBlock()->getParent()->getArg(argument_block);
  }

  /// With constant offsets, this beats a gather or scatter.
  llvm::Value* one_by_one(std::int64_t stride) {
    builder.report_slow(instruction, llvm::Twine("this ") + instruction.getOpcodeName() +
                                         " runs lane by lane: neighbouring threads' elements are " +
                                         llvm::Twine(stride) + " bytes apart");
    llvm::Value* vector = is_load() ? llvm::PoisonValue::get(vector_type(builder.lanes)) : stored();
    for (unsigned lane = 0; lane < builder.lanes; ++lane)
      if (is_load())
        vector = builder.CreateInsertElement(
            vector, builder.CreateAlignedLoad(element_type(), address_of(lane, stride), alignment),
            lane);
      else
        store(builder.CreateExtractElement(vector, lane), address_of(lane, stride), nullptr);
    return is_load() ? loaded([&](unsigned /*field*/) { return vector; }) : nullptr;
  }

  llvm::Value* adjacent(std::int64_t stride) {
    const unsigned length = builder.row_lanes;
    const auto in_memory_order = [&](llvm::Value* vector) {
      return stride < 0 && vector != nullptr ? builder.CreateVectorReverse(vector) : vector;
    };
    const auto move_row = [&](unsigned lane) {
      llvm::Value* const lowest = address_of(stride < 0 ? lane + length - 1 : lane, stride);
      llvm::Value* const active = in_memory_order(builder.slice(mask, lane, length));
      if (is_load())
        return in_memory_order(load(length, lowest, active));
      llvm::Value* const values = in_memory_order(builder.slice(stored(), lane, length));
      return may_stream(instruction) ? store_by_path(values, lowest, active)
                                     : store(values, lowest, active);
    };
    if (is_load())
      return loaded([&](unsigned /*field*/) { return builder.in_pieces(length, move_row); });
    for (unsigned lane = 0; lane < builder.lanes; lane += length)
      move_row(lane);
    return nullptr;
  }

  llvm::Value* store_by_path(llvm::Value* values, llvm::Value* to, llvm::Value* active) {
    const auto plain = [&] { return store(values, to, active); };
    const auto prefetched = [&] {
      for (unsigned offset = 0; offset < builder.row_lanes * bytes; offset += cache_line_bytes)
        prefetch_line(builder,
                      builder.CreatePtrAdd(to, builder.getInt64(offset + bytes_ahead_in_row)));
      return plain();
    };
    const auto past_caches = [&] {
      llvm::StoreInst* const whole =
          builder.CreateAlignedStore(values, to, llvm::Align(cache_line_bytes));
      whole->setMetadata(llvm::LLVMContext::MD_nontemporal,
                         llvm::MDNode::get(builder.getContext(),
                                           llvm::ConstantAsMetadata::get(builder.getInt32(1))));
      return whole;
    };
    return builder.choose(
        takes_store_path(builder, store_path::plain), plain,
        [&] {
          if (mask != nullptr || builder.row_lanes * bytes % cache_line_bytes != 0)
            return prefetched();
          llvm::Value* const starts_line = builder.CreateIsNull(builder.CreateAnd(
              builder.CreatePtrToInt(to, builder.getInt64Ty()), cache_line_bytes - 1));
          return builder.choose(
              builder.CreateAnd(takes_store_path(builder, store_path::past_caches), starts_line),
              past_caches, prefetched);
        },
        2);
  }

  /// The elements that `length` lanes touch, if they are `step` apart. Null if that is all.
  llvm::Value* touched_elements(unsigned start, unsigned length, unsigned step) {
    if (mask == nullptr && step == fields)
      return nullptr;
    llvm::SmallVector<llvm::Constant*> in_record;
    for (unsigned element = 0; element < length * step; ++element)
      in_record.push_back(builder.getInt1(element % step < fields));
    llvm::Value* const pattern = llvm::ConstantVector::get(in_record);
    if (mask == nullptr)
      return pattern;
    return builder.CreateAnd(builder.CreateShuffleVector(builder.slice(mask, start, length),
                                                         llvm::createReplicatedMask(step, length)),
                             pattern);
  }

  /// Reads from a row's first element to its last and no further: without a mask, the second half
  /// of the row reads the gap before each record and not the one after.
  llvm::Value* load_and_shuffle(unsigned step) {
    const unsigned gap = mask == nullptr ? step - fields : 0;
    const unsigned length = std::min(elements_in_register(), builder.row_lanes / (gap > 0 ? 2 : 1));
    const auto skipped = [&](unsigned lane) {
      return lane % builder.row_lanes >= builder.row_lanes / 2 ? gap : 0;
    };
    llvm::SmallVector<llvm::Value*> pieces;
    for (unsigned lane = 0; lane < builder.lanes; lane += length)
      pieces.push_back(load(length * step,
                            address_of(lane, step * bytes, -std::int64_t{skipped(lane) * bytes}),
                            mask != nullptr ? touched_elements(lane, length, step) : nullptr));
    return loaded([&](unsigned field) {
      return builder.in_pieces(length, [&](unsigned lane) {
        return builder.CreateShuffleVector(
            pieces[lane / length], llvm::createStrideMask(skipped(lane) + field, step, length));
      });
    });
  }

  llvm::Value* shuffle_and_store(unsigned step) {
    const unsigned length = std::min(elements_in_register(), builder.row_lanes);
    for (unsigned lane = 0; lane < builder.lanes; lane += length) {
      llvm::Value* const records = stored_records(lane, length, step);
      llvm::Value* const touched = touched_elements(lane, length, step);
      // LLVM has good code for interleaving bytes, if they are stored as a whole.
      const unsigned piece = bytes == 1 && touched == nullptr ? length * step : length;
      for (unsigned element = 0; element < length * step; element += piece)
        store(builder.slice(records, element, piece),
              address_of(lane, step * bytes, element * bytes),
              builder.slice(touched, element, piece));
    }
    return nullptr;
  }

  const shape_analysis& shapes_;
  value_lookup values_of_;
  lane_values starts_;
  const llvm::Value& pointer_;
  array_index index_;
  const llvm::CastInst* extension_ = nullptr; ///< Set if that index is an extended `int`.
  bool may_be_idle_ = false;                  ///< No lane may be active.
};

} // namespace

llvm::Value* widen_access(const wide_access& access, const shape_analysis& shapes,
                          value_lookup values_of) {
  return access_widener(access, shapes, values_of).widen();
}

void widen_prefetch(wide_builder& builder, const llvm::Instruction& prefetch,
                    const lane_values& addresses, shape address) {
  if (!address.is_linear() || address.stride <= 0 || address.stride > cache_line_bytes / 2)
    return;
  for (unsigned row = 0; row < builder.rows; ++row)
    for (std::int64_t offset = 0; offset < address.stride * builder.row_lanes;
         offset += cache_line_bytes) {
      llvm::Instruction* const copy = prefetch.clone();
      copy->setOperand(
          0, builder.CreatePtrAdd(builder.first_of(addresses, row), builder.getInt64(offset)));
      builder.Insert(copy);
    }
}

} // namespace hcamp::compiler::cpu
