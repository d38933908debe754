#include "targets/cpu/widen/widen_memory.h"

#include "analysis/pieces.h"
#include "targets/cpu/memory/index_pattern.h"
#include "targets/cpu/memory/prefetching.h"
#include "targets/cpu/memory/streaming.h"
#include "targets/cpu/thread/thread_function.h"
#include "targets/cpu/widen/column_access.h"
#include "targets/cpu/widen/patterned_access.h"
#include "targets/cpu/widen/scattered_access.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::cpu {
namespace {

class access_widener : wide_access {
public:
  explicit access_widener(const wide_access& access) : wide_access(access), starts_(address()) {}

  llvm::Value* widen(const shape_analysis& shapes, value_lookup values_of) {
    const shape form = shapes.of(llvm::getLoadStorePointerOperand(&instruction));
    if (!has_vector_form() || (form.is_uniform() && type->isArrayTy()))
      return lane_by_lane();
    if (form.is_uniform())
      return store_last_lane();
    if (can_move_by_columns(*this))
      return widen_by_columns(*this, form);
    const auto without_stride = [&] {
      return widen_by_pattern(*this, shapes, values_of,
                              [&] { return in_no_order(form, shapes, values_of); });
    };
    if (form.is_varying())
      return without_stride();
    if (form.is_guess && builder.is_at_border && has_runs(form))
      return in_no_order(form, shapes, values_of);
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
    return !likely.is_varying() && has_masked_form() &&
           ((fields == 1 && std::abs(likely.stride) == bytes) ||
            (is_load() && (likely.stride == 0 || gains_from_shuffles(likely.stride, true))));
  }

  llvm::Value* in_no_order(shape likely, const shape_analysis& shapes, value_lookup values_of) {
    if (!has_runs(likely))
      return likely.is_varying() || (is_load() && fields == 1)
                 ? widen_scattered(*this, address().wide)
                 : lane_by_lane();
    auto strides = strides_of_pieces(*llvm::getLoadStorePointerOperand(&instruction), shapes);
    llvm::erase_if(strides, [&](std::int64_t stride) {
      return stride != likely.stride && (!is_load() || (stride != 0 && std::abs(stride) != bytes));
    });
    return in_runs(strides, varying_index(llvm::getLoadStorePointerOperand(&instruction), shapes),
                   values_of);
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

  /// Where a row crosses one border, each lane lines up with its first lane or with its last. An
  /// `int` index is quicker to compare than an address, and as good if it is far from wrapping.
  llvm::Value* in_runs(llvm::ArrayRef<std::int64_t> strides, array_index index,
                       value_lookup values_of) {
    using namespace llvm::PatternMatch;
    llvm::Value* narrow = nullptr;
    const bool by_index = index.place != nullptr &&
                          match(index.place->get(), m_ZExtOrSExt(m_Value(narrow))) &&
                          narrow->getType()->isIntegerTy(32) && index.element_bytes != 0;
    llvm::Value* const keys =
        builder.CreateFreeze(by_index ? values_of(narrow).wide : address().wide);
    const auto advance = [&](llvm::Value* key, llvm::Value* steps) {
      return by_index ? builder.CreateAdd(key, steps) : builder.CreatePtrAdd(key, steps);
    };
    llvm::SmallVector<std::pair<access_widener, std::int64_t>, 4> runs;
    llvm::Value* covered = llvm::Constant::getNullValue(builder.wide_type(builder.getInt1Ty()));
    for (const std::int64_t stride : strides)
      for (const unsigned end : {0U, builder.row_lanes - 1}) {
        const std::int64_t step =
            by_index ? stride / static_cast<std::int64_t>(index.element_bytes) : stride;
        llvm::SmallVector<llvm::Value*> lined_up;
        access_widener& run = runs.emplace_back(*this, stride).first;
        run.starts_.first = builder.for_each_row([&](unsigned row) {
          llvm::Value* const start =
              advance(builder.CreateExtractElement(keys, row * builder.row_lanes + end),
                      builder.getInt32(-step * end));
          lined_up.push_back(advance(
              builder.CreateVectorSplat(builder.row_lanes, start),
              builder.slice(builder.steps(builder.getInt32Ty(), step), 0, builder.row_lanes)));
          return by_index ? address_with(index.place,
                                         builder.CreateSExt(start, builder.getInt64Ty()), values_of)
                          : start;
        });
        run.mask =
            builder.CreateICmpEQ(keys, builder.in_pieces(builder.row_lanes, [&](unsigned lane) {
              return lined_up[lane / builder.row_lanes];
            }));
        covered = builder.CreateOr(covered, run.mask);
        if (mask != nullptr)
          run.mask = builder.CreateAnd(mask, run.mask);
        run.may_be_idle_ = mask != nullptr;
      }
    if (by_index)
      covered = builder.CreateAnd(
          covered, builder.CreateICmpULT(keys, builder.broadcast(builder.getInt32(1 << 30))));
    if (mask != nullptr)
      covered = builder.CreateOr(covered, builder.CreateNot(mask));
    const auto move_runs = [&] {
      llvm::Value* result = nullptr;
      for (auto& [run, stride] : runs)
        if (llvm::Value* const part = run.strided(stride))
          result = result != nullptr ? builder.blend(run.mask, part, result) : part;
      return result;
    };
    return builder.choose(
        builder.all(covered), move_runs,
        [&] {
          // Or the lanes' addresses would be computed early, for several accesses to share.
          const auto extend = [&] {
            return builder.CreateCast(llvm::cast<llvm::CastInst>(index.place->get())->getOpcode(),
                                      keys, builder.wide_type(builder.getInt64Ty()));
          };
          return widen_scattered(*this,
                                 by_index ? address_with(index.place, extend(), values_of) : keys);
        },
        200);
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
      if (!may_stream(instruction))
        return store(values, lowest, active);
      if (mask == nullptr && length * bytes % cache_line_bytes == 0)
        return stream_or_store(values, lowest);
      return store_through_caches(values, lowest, active);
    };
    if (is_load())
      return loaded([&](unsigned /*field*/) { return builder.in_pieces(length, move_row); });
    for (unsigned lane = 0; lane < builder.lanes; lane += length)
      move_row(lane);
    return nullptr;
  }

  llvm::Value* stream_or_store(llvm::Value* values, llvm::Value* to) {
    llvm::Value* const starts_line = builder.CreateIsNull(
        builder.CreateAnd(builder.CreatePtrToInt(to, builder.getInt64Ty()), cache_line_bytes - 1));
    return builder.choose(
        builder.CreateAnd(takes_store_path(builder, store_path::past_caches), starts_line),
        [&] {
          builder.CreateAlignedStore(values, to, llvm::Align(cache_line_bytes))
              ->setMetadata(llvm::LLVMContext::MD_nontemporal,
                            llvm::MDNode::get(builder.getContext(),
                                              llvm::ConstantAsMetadata::get(builder.getInt32(1))));
          return nullptr;
        },
        [&] { return store_through_caches(values, to, nullptr); });
  }

  llvm::Value* store_through_caches(llvm::Value* values, llvm::Value* to, llvm::Value* active) {
    const auto prefetch = [&] {
      for (unsigned offset = 0; offset < builder.row_lanes * bytes; offset += cache_line_bytes)
        prefetch_further_in_row(builder, builder.CreatePtrAdd(to, builder.getInt64(offset)));
      return nullptr;
    };
    builder.choose(
        takes_store_path(builder, store_path::prefetched), prefetch, [] { return nullptr; }, 1);
    return store(values, to, active);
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
      for (unsigned element = 0; element < length * step; element += length)
        store(builder.slice(records, element, length),
              address_of(lane, step * bytes, element * bytes),
              builder.slice(touched, element, length));
    }
    return nullptr;
  }

  lane_values starts_;
  bool may_be_idle_ = false; ///< No lane may be active.
};

} // namespace

llvm::Value* widen_access(const wide_access& access, const shape_analysis& shapes,
                          value_lookup values_of) {
  return access_widener(access).widen(shapes, values_of);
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
