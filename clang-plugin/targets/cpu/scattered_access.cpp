#include "targets/cpu/scattered_access.h"

#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::cpu {
namespace {

llvm::Value* without_extension(llvm::Value* index) {
  return llvm::isa<llvm::SExtInst, llvm::ZExtInst>(index)
             ? llvm::cast<llvm::CastInst>(index)->getOperand(0)
             : index;
}

class scattered_widener : wide_access {
public:
  scattered_widener(const wide_access& access, llvm::Value* addresses)
      : wide_access(access), addresses_(addresses) {}

  llvm::Value* widen() {
    if (fields > 1)
      return through_buffer();
    auto* const element = llvm::dyn_cast<llvm::GetElementPtrInst>(addresses_);
    const auto is_vector = [](const llvm::Value* part) { return part->getType()->isVectorTy(); };
    if (element != nullptr && is_butterfly(instruction) && (bytes == 4 || bytes == 8) &&
        !field_type->isPointerTy() && builder.processor.has_masked_access && builder.rows == 1 &&
        builder.lanes >= elements_in_register() &&
        llvm::none_of(llvm::drop_end(element->operands()), is_vector))
      return butterfly_if_possible(*element);
    return gather_or_scatter();
  }

private:
  llvm::Value* gather_or_scatter() {
    // Some processors take longer over a scatter than over a loop, unless that is hard to predict.
    const bool prefers_instruction =
        is_load() ? mask == nullptr || (has_masked_form() && bytes >= 4)
                  : mask != nullptr && builder.processor.has_mask_registers && bytes >= 4;
    if (!prefers_instruction)
      return lane_by_lane();
    builder.report_slow(
        instruction, llvm::Twine(is_load() ? "this load is a gather" : "this store is a scatter") +
                         ": neighbouring threads' elements are not known to be adjacent");
    if (!is_load())
      return builder.CreateMaskedScatter(stored(), addresses_, alignment, mask);
    return loaded([&](unsigned /*field*/) {
      llvm::Type* const vector = vector_type(builder.lanes);
      return builder.CreateMaskedGather(vector, addresses_, alignment, mask,
                                        llvm::Constant::getNullValue(vector));
    });
  }

  llvm::Value* through_buffer() {
    builder.report_slow(instruction, llvm::Twine("this ") + instruction.getOpcodeName() + " of " +
                                         llvm::Twine(fields) +
                                         " neighbouring values runs lane by lane");
    const auto step = static_cast<unsigned>(llvm::PowerOf2Ceil(fields));
    const unsigned length = std::min(elements_in_register(), builder.lanes);
    llvm::AllocaInst* const buffer =
        builder.new_variable(llvm::ArrayType::get(element_type(), builder.lanes * step));
    buffer->setAlignment(llvm::Align(cache_line_bytes));
    const auto record_of = [&](llvm::Value* lane) {
      return builder.CreateInBoundsGEP(llvm::ArrayType::get(element_type(), step), buffer, lane);
    };

    builder.CreateLifetimeStart(buffer);
    for (unsigned lane = 0; !is_load() && lane < builder.lanes; lane += length)
      store(stored_records(lane, length, step), record_of(builder.getInt64(lane)), nullptr);
    builder.for_each_address(addresses_, mask, [&](llvm::Value* lane, llvm::Value* own) {
      llvm::Value* const copy = record_of(lane);
      store(load(fields, is_load() ? own : copy, nullptr), is_load() ? copy : own, nullptr);
    });
    llvm::Value* const result = !is_load() ? nullptr : loaded([&](unsigned field) {
      return builder.in_pieces(length, [&](unsigned lane) {
        return builder.CreateShuffleVector(
            builder.CreateFreeze(load(length * step, record_of(builder.getInt64(lane)), nullptr)),
            llvm::createStrideMask(field, step, length));
      });
    });
    builder.CreateLifetimeEnd(buffer);
    return result;
  }

  /// Lane n's index must be that of lane 0, exclusive-ored with n. Each register's lanes then
  /// cover one aligned block of elements.
  llvm::Value* butterfly_if_possible(llvm::GetElementPtrInst& element) {
    llvm::Value* const last_operand = element.getOperand(element.getNumOperands() - 1);
    llvm::Value* const indices = builder.CreateFreeze(without_extension(last_operand));
    llvm::Value* const first = builder.CreateExtractElement(indices, std::uint64_t{0});
    const unsigned length = elements_in_register();
    const auto move_register = [&](unsigned lane) {
      llvm::Value* block = builder.CreateXor(
          builder.CreateAnd(first,
                            llvm::ConstantInt::getSigned(first->getType(), -std::int64_t{length})),
          lane);
      llvm::SmallVector<llvm::Value*> path(element.indices());
      path.back() = builder.CreateIntCast(block, last_operand->getType()->getScalarType(),
                                          !llvm::isa<llvm::ZExtInst>(last_operand));
      block = builder.CreateGEP(element.getSourceElementType(), element.getPointerOperand(), path);
      llvm::Value* active = builder.slice(mask, lane, length);
      if (active != nullptr)
        active = builder.CreateIsNeg(exchange(
            builder.CreateSExt(active, active->getType()->getWithNewBitWidth(bytes * 8)), first));
      return is_load()
                 ? exchange(load(length, block, active), first)
                 : store(exchange(builder.slice(stored(), lane, length), first), block, active);
    };
    llvm::Value* const expected =
        builder.CreateXor(builder.broadcast(first), builder.steps(first->getType(), 1));
    return builder.choose(
        builder.all(builder.CreateICmpEQ(indices, expected)),
        [&] {
          llvm::Value* const moved = builder.in_pieces(length, move_register);
          return is_load() ? loaded([&](unsigned /*field*/) { return moved; }) : nullptr;
        },
        [&] { return lane_by_lane(); });
  }

  /// Gives each element of one register the place `n ^ distance`, modulo their number.
  llvm::Value* exchange(llvm::Value* vector, llvm::Value* distance) {
    const unsigned words = builder.processor.register_lanes;
    llvm::Value* const in_words = builder.CreateMul(
        builder.CreateZExtOrTrunc(distance, builder.getInt32Ty()), builder.getInt32(bytes / 4));
    llvm::Value* const picks = builder.CreateXor(
        builder.CreateVectorSplat(words, in_words),
        builder.CreateStepVector(llvm::FixedVectorType::get(builder.getInt32Ty(), words)));
    return builder.CreateBitCast(
        builder.CreateIntrinsic(builder.processor.has_mask_registers
                                    ? llvm::Intrinsic::x86_avx512_permvar_si_512
                                    : llvm::Intrinsic::x86_avx2_permd,
                                {}, {builder.CreateBitCast(vector, picks->getType()), picks}),
        vector->getType());
  }

  llvm::Value* addresses_;
};

} // namespace

bool is_butterfly(const llvm::Instruction& access) {
  using namespace llvm::PatternMatch;
  const auto* const element =
      llvm::dyn_cast<llvm::GetElementPtrInst>(llvm::getLoadStorePointerOperand(&access));
  if (element == nullptr)
    return false;
  const llvm::DataLayout& layout = access.getDataLayout();
  llvm::Value* const index = without_extension(element->getOperand(element->getNumOperands() - 1));
  return layout.getTypeAllocSize(element->getResultElementType()) ==
             layout.getTypeStoreSize(
                 llvm::getLoadStoreType(const_cast<llvm::Instruction*>(&access))) &&
         index->getType()->getIntegerBitWidth() >= 32 && match(index, m_Xor(m_Value(), m_Value()));
}

llvm::Value* widen_scattered(const wide_access& access, llvm::Value* addresses) {
  return scattered_widener(access, addresses).widen();
}

} // namespace hcamp::compiler::cpu
