#include "targets/cpu/widen/widen_memory.h"

#include "analysis/index_pattern.h"
#include "targets/cpu/thread/region_analysis.h"

#include <llvm/IR/IntrinsicsX86.h>

namespace hcamp::compiler::cpu {
namespace {

using llvm::Instruction;
using llvm::Value;

/// Each register of lanes reaches into a window of one or two registers of memory. Both are counted
/// in words of 32 bits.
class pattern_widener : wide_access {
public:
  pattern_widener(const wide_access& access, const index_pattern& pattern,
                  const shape_analysis& shapes, value_lookup values_of)
      : wide_access(access), pattern_(pattern), shapes_(shapes), values_of_(values_of),
        words_(builder.processor.register_lanes), length_(elements_in_register() / fields),
        window_registers_(pattern.in_block != nullptr ? 1 : 2),
        word_type_(llvm::FixedVectorType::get(builder.getInt32Ty(), words_)) {}

  Value* widen(wide_builder::emitter otherwise) {
    const bool reads_freely = is_load() && lies_in_whole_blocks();
    const bool needs_owners = !is_load() || (mask != nullptr && !reads_freely);
    if (needs_owners && pattern_.in_block != nullptr && !pattern_.is_exchange())
      return otherwise();
    require_aligned_counters();
    require_disjoint_unions();
    find_places();
    if (needs_owners && !pattern_.is_exchange())
      require_rising_places();
    for (unsigned lane = 0; lane < builder.lanes; lane += length_)
      windows_.push_back(window_of(lane));
    for (Value*& condition : conditions_)
      condition = builder.CreateFreeze(condition);
    return builder.choose(
        builder.CreateAnd(conditions_),
        [&] {
          for (unsigned part = 0; part < window_registers_; ++part)
            parts_.push_back(needs_owners   ? find_owners(part)
                             : reads_freely ? window_part()
                                            : between_ends(part));
          Value* const moved =
              builder.in_pieces(length_, [&](unsigned lane) { return move_register(lane); });
          return !is_load() ? nullptr : loaded([&](unsigned field) {
            return builder.CreateShuffleVector(
                moved, llvm::createStrideMask(field, fields, builder.lanes));
          });
        },
        otherwise);
  }

private:
  struct window_part {
    Value* owners = nullptr; ///< For each word in memory, the word of the lanes that it belongs to.
    Value* touched = nullptr; ///< Null if all words may be.
  };
  using counter_source = llvm::function_ref<Value*(Value* counter)>;

  /// Whether all the group's windows lie in tile memory if any one lane's element does.
  bool lies_in_whole_blocks() const {
    const auto* const element = llvm::cast<llvm::GetElementPtrInst>(pattern_.place->getUser());
    const auto* const array =
        llvm::dyn_cast<llvm::ArrayType>(llvm::GetElementPtrInst::getIndexedType(
            element->getSourceElementType(),
            llvm::SmallVector<Value*>(llvm::drop_end(element->indices()))));
    return pattern_.in_block == pattern_.index && element->getNumIndices() > 1 &&
           element == llvm::getLoadStorePointerOperand(&instruction) &&
           pattern_.place == element->op_end() - 1 && array != nullptr &&
           array->getNumElements() > 0 && array->getNumElements() % builder.lanes == 0 &&
           !may_be_global(element);
  }

  Value* number(std::int64_t value) const {
    return llvm::ConstantInt::getSigned(pattern_.index->getType(), value);
  }
  Value* in_each_word(unsigned value) const { return llvm::ConstantInt::get(word_type_, value); }
  Value* word_numbers() const { return builder.CreateStepVector(word_type_); }
  unsigned words_in_element() const { return words_ / length_; }

  /// Repeats the index's arithmetic for other threads, whether or not they would get there.
  Value* evaluate(Value* value, llvm::Type* result_type, counter_source counter_at) {
    if (shapes_.of(value).is_uniform())
      return result_type->isVectorTy() ? builder.CreateVectorSplat(words_, values_of_(value).first)
                                       : values_of_(value).first;
    if (is_exactly_linear(shapes_.of(value)))
      return counter_at(value);
    const auto* const operation = llvm::cast<llvm::BinaryOperator>(value);
    Value* const left = evaluate(operation->getOperand(0), result_type, counter_at);
    Value* const right = evaluate(operation->getOperand(1), result_type, counter_at);
    switch (operation->getOpcode()) {
    case Instruction::SDiv:
    case Instruction::UDiv:
      return builder.CreateLShr(
          left, builder.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, right, builder.getTrue()));
    case Instruction::SRem:
    case Instruction::URem:
      return builder.CreateAnd(left,
                               builder.CreateSub(right, llvm::ConstantInt::get(result_type, 1)));
    case Instruction::Or:
      return llvm::cast<llvm::PossiblyDisjointInst>(operation)->isDisjoint()
                 ? builder.CreateAdd(left, right)
                 : builder.CreateOr(left, right);
    default:
      return builder.CreateBinOp(operation->getOpcode(), left, right);
    }
  }

  void require_aligned_counters() {
    for (Value* counter : pattern_.counters)
      conditions_.push_back(builder.CreateIsNull(builder.CreateAnd(
          values_of_(counter).first, shapes_.of(counter).stride * builder.lanes - 1)));
    for (const Instruction* division : pattern_.divisions) {
      Value* const divisor = values_of_(division->getOperand(1)).first;
      conditions_.push_back(builder.CreateICmpEQ(
          builder.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, divisor), number(1)));
      conditions_.push_back(builder.CreateIsNotNeg(
          builder.CreateOr(values_of_(division->getOperand(0)).first, divisor)));
    }
  }

  void require_disjoint_unions() {
    const auto possible_bits = [&](Value* value) {
      return builder.CreateOr(
          evaluate(value, value->getType(), [&](Value*) { return number(0); }),
          evaluate(value, value->getType(), [&](Value*) { return number(-1); }));
    };
    for (const Instruction* both : pattern_.unions) {
      Value* const left = possible_bits(both->getOperand(0));
      conditions_.push_back(
          builder.CreateIsNull(builder.CreateAnd(left, possible_bits(both->getOperand(1)))));
    }
  }

  /// The distances are those of the block of threads whose counters start at 0.
  void find_places() {
    Value* const core = pattern_.in_block != nullptr ? pattern_.in_block : pattern_.index;
    llvm::Type* const indices = word_type_->getWithNewType(core->getType());
    Value* const per_element = in_each_word(words_in_element());
    Value* const lanes =
        builder.CreateZExt(builder.CreateUDiv(word_numbers(), per_element), indices);
    Value* const first = evaluate(core, core->getType(), [&](Value*) { return number(0); });
    lead_ = builder.CreateAnd(first, length_ - 1);
    Value* const places = builder.CreateSub(
        evaluate(core, indices,
                 [&](Value* counter) {
                   return builder.CreateMul(
                       lanes, llvm::ConstantInt::get(indices, shapes_.of(counter).stride));
                 }),
        builder.CreateVectorSplat(words_, builder.CreateSub(first, lead_)));
    if (pattern_.in_block == nullptr)
      conditions_.push_back(builder.CreateAndReduce(builder.CreateICmpULT(
          places, llvm::ConstantInt::get(indices, std::uint64_t{window_registers_} * length_))));
    places_ =
        builder.CreateAdd(builder.CreateMul(builder.CreateTrunc(places, word_type_), per_element),
                          builder.CreateURem(word_numbers(), per_element));
  }

  void require_rising_places() {
    conditions_.push_back(builder.CreateAndReduce(builder.CreateICmpSLT(
        builder.CreateShuffleVector(llvm::Constant::getAllOnesValue(word_type_), places_,
                                    llvm::createSequentialMask(words_ - 1, words_, 0)),
        places_)));
  }

  Value* window_of(unsigned lane) {
    Value* const first = evaluate(pattern_.index, pattern_.index->getType(), [&](Value* counter) {
      const lane_values values = values_of_(counter);
      if (lane == 0 && values.stride_holds != nullptr)
        conditions_.push_back(values.stride_holds);
      return builder.CreateAdd(values.first, number(shapes_.of(counter).stride * lane));
    });
    const bool is_block = pattern_.in_block == pattern_.index;
    Value* const start = is_block ? builder.CreateAnd(first, number(-std::int64_t{length_}))
                                  : builder.CreateSub(first, lead_);
    // A window may start below 0 though no active lane's index does.
    const auto* const extension = llvm::dyn_cast<llvm::ZExtInst>(pattern_.place->get());
    const bool is_global = may_be_global(llvm::getLoadStorePointerOperand(&instruction));
    const bool is_signed = extension == nullptr || extension->hasNonNeg() || !is_global;
    if (is_global && !is_block && pattern_.index != pattern_.place->get())
      conditions_.push_back(builder.CreateICmp(
          is_signed ? llvm::CmpInst::ICMP_SLT : llvm::CmpInst::ICMP_ULT, start,
          builder.CreateAdd(start, number(std::int64_t{window_registers_} * length_ - 1))));
    return address_with(pattern_.place,
                        builder.CreateIntCast(start, builder.getInt64Ty(), is_signed), values_of_);
  }

  /// Picks words modulo their number.
  Value* permute(Value* vector, Value* picks) {
    llvm::CallInst* const permuted = builder.CreateIntrinsic(
        builder.processor.has_mask_registers ? llvm::Intrinsic::x86_avx512_permvar_si_512
                                             : llvm::Intrinsic::x86_avx2_permd,
        {}, {builder.CreateBitCast(vector, word_type_), picks});
    // Or LLVM would not take it out of a branch in a loop.
    permuted->getCalledFunction()->setSpeculatable();
    return permuted;
  }

  Value* places_in(unsigned part) {
    return builder.CreateAdd(word_numbers(), in_each_word(part * words_));
  }

  /// A binary search in each word.
  window_part find_owners(unsigned part) {
    if (pattern_.is_exchange())
      return {places_, nullptr};
    Value* owners = in_each_word(0);
    for (unsigned step = words_ / 2; step > 0; step /= 2) {
      Value* const further = builder.CreateOr(owners, in_each_word(step));
      owners = builder.CreateSelect(
          builder.CreateICmpSLE(permute(places_, further), places_in(part)), further, owners);
    }
    return {owners, builder.CreateICmpEQ(permute(places_, owners), places_in(part))};
  }

  /// What lies between two close elements is on a page with one of them.
  window_part between_ends(unsigned part) {
    if (pattern_.is_exchange())
      return {};
    Value* const lowest = builder.CreateVectorSplat(words_, builder.CreateIntMinReduce(places_));
    Value* const highest = builder.CreateVectorSplat(words_, builder.CreateIntMaxReduce(places_));
    return {nullptr, builder.CreateAnd(builder.CreateICmpSGE(places_in(part), lowest),
                                       builder.CreateICmpSLE(places_in(part), highest))};
  }

  Value* active_words(const window_part& part, unsigned lane) {
    if (mask == nullptr || part.owners == nullptr)
      return part.touched;
    Value* const active =
        builder.CreateShuffleVector(builder.slice(mask, lane, length_),
                                    llvm::createReplicatedMask(words_in_element(), length_));
    Value* const owned =
        builder.CreateIsNeg(permute(builder.CreateSExt(active, word_type_), part.owners));
    return part.touched != nullptr ? builder.CreateAnd(part.touched, owned) : owned;
  }

  Value* move_register(unsigned lane) {
    Value* moved = nullptr;
    for (const auto& [number, part] : llvm::enumerate(parts_)) {
      Value* const start = builder.CreatePtrAdd(
          windows_[lane / length_], builder.getInt64(number * length_ * fields * bytes));
      Value* const active = active_words(part, lane);
      if (!is_load()) {
        moved = store(permute(fields == 1 ? builder.slice(stored(), lane, length_)
                                          : stored_records(lane, length_, fields),
                              part.owners),
                      start, active);
        continue;
      }
      Value* const picked = permute(load_vector(word_type_, start, active), places_);
      moved = moved == nullptr
                  ? picked
                  : builder.CreateSelect(builder.CreateICmpSLT(places_, in_each_word(words_)),
                                         moved, picked);
    }
    return is_load() ? builder.CreateBitCast(moved, vector_type(length_ * fields)) : moved;
  }

  const index_pattern& pattern_;
  const shape_analysis& shapes_;
  value_lookup values_of_;
  unsigned words_;
  unsigned length_;
  unsigned window_registers_;
  llvm::FixedVectorType* word_type_;
  Value* lead_ = nullptr;   ///< The elements of a window that lie before its first lane's.
  Value* places_ = nullptr; ///< For each word of the lanes, its place in the window.
  llvm::SmallVector<Value*> conditions_;
  llvm::SmallVector<Value*> windows_;
  llvm::SmallVector<window_part, 2> parts_;
};

} // namespace

Value* widen_by_pattern(const wide_access& access, const shape_analysis& shapes,
                        value_lookup values_of, wide_builder::emitter otherwise) {
  const wide_builder& builder = access.builder;
  const bool has_whole_registers = builder.processor.has_masked_access && builder.rows == 1 &&
                                   builder.lanes >= builder.processor.register_lanes;
  const std::optional<index_pattern> pattern =
      has_whole_registers ? find_index_pattern(access.instruction, shapes) : std::nullopt;
  return pattern && pattern->moves_whole_elements
             ? pattern_widener(access, *pattern, shapes, values_of).widen(otherwise)
             : otherwise();
}

} // namespace hcamp::compiler::cpu
