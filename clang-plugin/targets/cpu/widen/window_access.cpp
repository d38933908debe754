#include "targets/cpu/widen/widen_memory.h"

#include "analysis/lookups.h"
#include "ir/passes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace hcamp::compiler::cpu {
namespace {

class window_widener : wide_access {
public:
  window_widener(const wide_access& access, lane_indices indices)
      : wide_access(access), indices_(indices), width_(builder.processor.register_lanes),
        length_(std::min(
            elements_in_register(),
            is_load() ? width_ : width_ * 32 / indices.numbers->getType()->getScalarSizeInBits())) {
  }

  llvm::Value* widen(wide_builder::emitter otherwise) {
    if (!is_load())
      return mask != nullptr && width_ == 16 && bytes >= 4 ? store_packed(otherwise) : otherwise();
    const lookup kind = classify_lookup(llvm::cast<llvm::LoadInst>(instruction));
    const auto from_run = [&] {
      return mask == nullptr && alignment >= std::min(bytes, 4U) && kind.may_follow_threads
                 ? load_from_run(otherwise)
                 : otherwise();
    };
    // Beyond this, the permutations take as long as a gather.
    const std::uint64_t most_registers = width_ == 16 ? 16 : bytes < 4 ? 8 : 4;
    const std::uint64_t registers =
        kind.most_bytes ? llvm::PowerOf2Ceil(llvm::divideCeil(*kind.most_bytes, 4 * width_)) : 0;
    if (registers != 0 && registers <= most_registers) {
      indices_.base = address_of(builder.getInt32(kind.least_index));
      indices_.numbers =
          builder.CreateSub(indices_.numbers, like(indices_.numbers, kind.least_index));
      return load_from_table(registers, otherwise);
    }
    return kind.may_be_in_table && registers == 0 ? load_from_table(2, from_run) : from_run();
  }

private:
  llvm::Type* words() { return llvm::FixedVectorType::get(builder.getInt32Ty(), width_); }
  llvm::Value* like(llvm::Value* value, std::uint64_t number) {
    return llvm::ConstantInt::get(value->getType(), number);
  }
  llvm::Value* address_of(llvm::Value* number) {
    return builder.CreateGEP(
        element_type(), indices_.base,
        builder.CreateIntCast(number, builder.getInt64Ty(), indices_.is_signed));
  }
  llvm::Value* repeat_lane(llvm::Value* vector, int lane) {
    return builder.CreateShuffleVector(vector, llvm::SmallVector<int>(length_, lane));
  }
  llvm::Value* never_wraps(llvm::Value* numbers, llvm::Value* first) {
    return builder.CreateICmp(
        indices_.is_signed ? llvm::CmpInst::ICMP_SGE : llvm::CmpInst::ICMP_UGE, numbers, first);
  }
  llvm::Value* lane_numbers() {
    return builder.slice(builder.steps(indices_.numbers->getType()->getScalarType(), 1), 0,
                         length_);
  }

  /// The elements with these `length_` numbers, from the registers that `load_register` gives.
  llvm::Value* pick(unsigned registers, llvm::function_ref<llvm::Value*(unsigned)> load_register,
                    llvm::Value* numbers) {

    llvm::SmallVector<llvm::Value*> loads;
    for (unsigned number = 0; number < registers; ++number)
      loads.push_back(builder.CreateBitCast(builder.CreateFreeze(load_register(number)), words()));
    llvm::Value* const all = registers > 1 ? llvm::concatenateVectors(builder, loads) : loads[0];
    if (bytes == 8) {
      llvm::Value* const wide =
          builder.CreateZExt(numbers, numbers->getType()->getWithNewBitWidth(64));
      llvm::Value* const low = builder.CreateShl(wide, 1);
      numbers = builder.CreateBitCast(
          builder.CreateOr({low, builder.CreateShl(wide, 33), like(wide, 1ULL << 32)}), words());
    }
    numbers = builder.CreateTrunc(numbers, words());
    if (bytes >= 4)
      return builder.CreateBitCast(pick_words(builder, all, numbers), vector_type(length_));
    llvm::Value* const bits = builder.CreateMul(numbers, like(numbers, 8 * bytes));
    return builder.CreateTrunc(
        builder.CreateLShr(pick_words(builder, all, builder.CreateLShr(bits, 5)),
                           builder.CreateAnd(bits, 31)),
        vector_type(length_));
  }

  /// The table may be shorter than the registers, so they must lie in pages that lanes use.
  llvm::Value* load_from_table(unsigned registers, wide_builder::emitter otherwise) {
    constexpr std::uint64_t page_bytes = 4096;
    const unsigned count = registers * elements_in_register();
    llvm::Value* const start = builder.CreatePtrToInt(indices_.base, builder.getInt64Ty());
    llvm::Value* const in_first_page = builder.CreateUDiv(
        builder.CreateSub(like(start, page_bytes), builder.CreateAnd(start, page_bytes - 1)),
        like(start, bytes));
    const auto any_lane = [&](llvm::CmpInst::Predicate order) {
      llvm::Value* const lanes =
          builder.CreateICmp(order, indices_.numbers,
                             builder.broadcast(builder.CreateTrunc(
                                 in_first_page, indices_.numbers->getType()->getScalarType())));
      return builder.any(mask != nullptr ? builder.CreateAnd(mask, lanes) : lanes);
    };
    llvm::Value* const is_mapped = builder.choose(
        builder.CreateICmpUGE(in_first_page, like(start, count)),
        [&] { return mask != nullptr ? builder.any(mask) : builder.getTrue(); },
        [&] {
          llvm::Value* const uses_first = any_lane(llvm::CmpInst::ICMP_ULT);
          return builder.CreateAnd(uses_first, any_lane(llvm::CmpInst::ICMP_UGE));
        },
        rarely);
    const auto load_register = [&](unsigned number) {
      auto* const whole = llvm::cast<llvm::LoadInst>(
          load(elements_in_register(),
               address_of(builder.getInt32(number * elements_in_register())), nullptr));
      whole->setNoSanitizeMetadata();
      return whole;
    };
    return choose(builder.CreateAnd(is_mapped, indices_.are_below(builder, count, mask)), otherwise,
                  [&](unsigned lane) {
                    return pick(registers, load_register,
                                builder.slice(indices_.numbers, lane, length_));
                  });
  }

  /// Each register's lanes lie between its first and its last, and those close together. Bytes and
  /// shorts are read as the aligned words that hold them.
  llvm::Value* load_from_run(wide_builder::emitter otherwise) {
    const unsigned in_word = std::max(1U, 4 / bytes), registers = bytes < 4 ? 1 : 2;
    llvm::SmallVector<std::pair<llvm::Value*, llvm::Value*>> places_and_last;
    llvm::Value* const fits = builder.in_pieces(length_, [&](unsigned lane) {
      llvm::Value* const numbers = builder.slice(indices_.numbers, lane, length_);
      llvm::Value* const first = repeat_lane(numbers, 0);
      llvm::Value* const places = builder.CreateSub(numbers, first);
      llvm::Value* const last =
          builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, repeat_lane(places, length_ - 1),
                                        like(places, (registers * length_ - 1) * in_word));
      places_and_last.emplace_back(places, last);
      return builder.CreateAnd(never_wraps(numbers, first), builder.CreateICmpULE(places, last));
    });
    return choose(builder.all(fits), otherwise, [&](unsigned lane) {
      auto [places, last] = places_and_last[lane / length_];
      llvm::Value* start = address_of(builder.CreateExtractElement(indices_.numbers, lane));
      if (bytes < 4) {
        llvm::Value* const skew =
            builder.CreateAnd(builder.CreatePtrToInt(start, builder.getInt64Ty()), 3);
        llvm::Value* const before = builder.CreateVectorSplat(
            length_, builder.CreateTrunc(builder.CreateLShr(skew, bytes / 2),
                                         places->getType()->getScalarType()));
        start = builder.CreatePtrAdd(start, builder.CreateNeg(skew));
        places = builder.CreateAdd(places, before);
        last = builder.CreateUDiv(builder.CreateAdd(last, before), like(last, in_word));
      }
      llvm::Type* const whole = vector_type(length_ * in_word);
      const auto load_register = [&, last = last](unsigned number) {
        return load_vector(
            bytes < 4 ? words() : whole, builder.CreateConstGEP1_32(whole, start, number),
            builder.CreateICmpSLE(builder.CreateAdd(lane_numbers(), like(last, number * length_)),
                                  last));
      };
      return pick(registers, load_register, places);
    });
  }

  /// The active lanes have consecutive places, as when a counter has dealt those out.
  llvm::Value* store_packed(wide_builder::emitter otherwise) {
    const auto packed = [&](llvm::Value* vector, unsigned lane) {
      llvm::Value* const part = builder.slice(vector, lane, length_);
      return builder.CreateIntrinsic(llvm::Intrinsic::x86_avx512_mask_compress, part->getType(),
                                     {part, llvm::Constant::getNullValue(part->getType()),
                                      builder.slice(mask, lane, length_)});
    };
    llvm::SmallVector<std::pair<llvm::Value*, llvm::Value*>> firsts_and_masks;
    llvm::Value* const fits = builder.in_pieces(length_, [&](unsigned lane) {
      llvm::Value* const numbers = packed(indices_.numbers, lane);
      llvm::Value* const first = repeat_lane(numbers, 0);
      llvm::Value* const used = builder.CreateIsNotNull(
          packed(llvm::Constant::getAllOnesValue(indices_.numbers->getType()), lane));
      firsts_and_masks.emplace_back(builder.CreateExtractElement(numbers, std::uint64_t{0}), used);
      llvm::Value* const follows =
          builder.CreateICmpEQ(builder.CreateSub(numbers, first), lane_numbers());
      return builder.CreateOr(builder.CreateAnd(follows, never_wraps(numbers, first)),
                              builder.CreateNot(used));
    });
    return choose(builder.all(fits), otherwise, [&](unsigned lane) {
      const auto [first, used] = firsts_and_masks[lane / length_];
      return store(packed(builder.CreateFreeze(stored()), lane), address_of(first), used);
    });
  }

  llvm::Value* choose(llvm::Value* condition, wide_builder::emitter otherwise,
                      llvm::function_ref<llvm::Value*(unsigned)> move_piece) {
    const auto move_all = [&](unsigned /*field*/) {
      return builder.in_pieces(length_, move_piece);
    };
    // In this order, remarks still tell of the gather or scatter.
    return builder.choose(
        builder.CreateNot(condition), otherwise,
        [&] { return is_load() ? loaded(move_all) : move_all(0); }, 1);
  }

  /// At shorter odds, LLVM computes both sides and selects one.
  static constexpr unsigned rarely = 2000;
  lane_indices indices_;
  const unsigned width_;  ///< The words in a register.
  const unsigned length_; ///< The lanes that move at once.
};

} // namespace

std::optional<lane_indices> lane_indices::of(wide_builder& builder, llvm::Value* addresses,
                                             unsigned element_bytes) {
  llvm::MapVector<llvm::Value*, llvm::APInt> terms;
  llvm::APInt constant(64, 0);
  while (addresses->getType()->isVectorTy()) {
    auto* const step = llvm::dyn_cast<llvm::GetElementPtrInst>(addresses);
    if (step == nullptr || !step->collectOffset(step->getDataLayout(), 64, terms, constant))
      return std::nullopt;
    addresses = step->getPointerOperand();
  }
  lane_indices found{builder.CreatePtrAdd(addresses, builder.getInt(constant)), nullptr, true};
  for (const auto& [term, scale] : terms)
    if (!term->getType()->isVectorTy())
      found.base = builder.CreatePtrAdd(
          found.base, builder.CreateMul(builder.CreateSExtOrTrunc(term, builder.getInt64Ty()),
                                        builder.getInt(scale)));
    else if (scale != element_bytes || std::exchange(found.numbers, term) != nullptr)
      return std::nullopt;
  if (found.numbers == nullptr)
    return std::nullopt;
  if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(found.numbers)) {
    found.is_signed = llvm::isa<llvm::SExtInst>(found.numbers);
    found.numbers = llvm::cast<llvm::Instruction>(found.numbers)->getOperand(0);
  }
  llvm::Type* const type = found.numbers->getType();
  found.numbers = builder.CreateFreeze(builder.CreateIntCast(
      found.numbers, type->getWithNewBitWidth(type->getScalarSizeInBits() > 32 ? 64 : 32),
      found.is_signed));
  return found;
}

llvm::Value* lane_indices::are_below(wide_builder& builder, unsigned count,
                                     llvm::Value* mask) const {
  llvm::Value* const is_beyond =
      builder.CreateICmpUGE(numbers, llvm::ConstantInt::get(numbers->getType(), count));
  return builder.CreateNot(
      builder.any(mask != nullptr ? builder.CreateAnd(mask, is_beyond) : is_beyond));
}

llvm::Value* pick_words(wide_builder& builder, llvm::Value* words, llvm::Value* picks) {
  namespace id = llvm::Intrinsic;
  const unsigned width = builder.processor.register_lanes;
  const unsigned half = llvm::cast<llvm::FixedVectorType>(words->getType())->getNumElements() / 2;
  if (half < width)
    return builder.CreateIntrinsic(width == 16 ? id::x86_avx512_permvar_si_512 : id::x86_avx2_permd,
                                   {}, {words, picks});
  llvm::Value* const low = builder.slice(words, 0, half);
  llvm::Value* const high = builder.slice(words, half, half);
  if (half == 16 && width == 16)
    return builder.CreateIntrinsic(id::x86_avx512_vpermi2var_d_512, {}, {low, picks, high});
  llvm::Value* const is_low = builder.CreateIsNull(builder.CreateAnd(picks, half));
  llvm::Value* const from_low = pick_words(builder, low, picks);
  return builder.CreateSelect(is_low, from_low, pick_words(builder, high, picks));
}

llvm::Value* widen_by_window(const wide_access& access, llvm::Value* addresses,
                             wide_builder::emitter otherwise) {
  wide_builder& builder = access.builder;
  const bool suits =
      builder.processor.has_masked_access && access.address().first == nullptr &&
      builder.row_lanes >= builder.processor.register_lanes &&
      (is_word(access.type) || access.type->isIntegerTy(8) || access.type->isIntegerTy(16));
  const auto indices = suits && is_enabled(pass::windows)
                           ? lane_indices::of(builder, addresses, access.bytes)
                           : std::nullopt;
  return indices ? window_widener(access, *indices).widen(otherwise) : otherwise();
}

} // namespace hcamp::compiler::cpu
