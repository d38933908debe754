#include "targets/cpu/butterfly.h"

#include "targets/cpu/region_analysis.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace hcamp::compiler::cpu {
namespace {

llvm::Value* last_index(const llvm::GetElementPtrInst& element) {
  return element.getOperand(element.getNumOperands() - 1);
}

/// If the access is to a whole element of 4 or 8 bytes whose index is an exclusive or.
llvm::Instruction* index_operation(const llvm::Instruction& access) {
  const auto* const element =
      llvm::dyn_cast_or_null<llvm::GetElementPtrInst>(llvm::getLoadStorePointerOperand(&access));
  if (element == nullptr || !is_plain_access(access))
    return nullptr;
  llvm::Type* const type = llvm::getLoadStoreType(const_cast<llvm::Instruction*>(&access));
  auto* index = llvm::dyn_cast<llvm::Instruction>(last_index(*element));
  if (llvm::isa_and_nonnull<llvm::SExtInst, llvm::ZExtInst>(index))
    index = llvm::dyn_cast<llvm::Instruction>(index->getOperand(0));
  const bool is_word =
      type->isFloatTy() || type->isDoubleTy() || type->isIntegerTy(32) || type->isIntegerTy(64);
  return is_word && index != nullptr && index->getOpcode() == llvm::Instruction::Xor &&
                 index->getType()->getIntegerBitWidth() >= 32 &&
                 access.getDataLayout().getTypeAllocSize(element->getResultElementType()) ==
                     access.getDataLayout().getTypeStoreSize(type)
             ? index
             : nullptr;
}

/// Gives each element of one register the place `n ^ distance`, modulo their number.
llvm::Value* exchange(wide_builder& builder, llvm::Value* vector, llvm::Value* distance) {
  const unsigned words = builder.processor.register_lanes;
  llvm::Value* const in_words =
      builder.CreateMul(builder.CreateZExtOrTrunc(distance, builder.getInt32Ty()),
                        builder.getInt32(vector->getType()->getScalarSizeInBits() / 32));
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

/// Whether an aligned block of `lanes` elements lies in tile memory if any one of them does.
bool holds_whole_blocks(const llvm::GetElementPtrInst& element, unsigned lanes) {
  const auto* const array = llvm::dyn_cast<llvm::ArrayType>(element.getSourceElementType());
  return array != nullptr && element.getNumIndices() == 2 && array->getNumElements() % lanes == 0 &&
         array->getNumElements() > 0 && !may_be_global(&element);
}

} // namespace

bool butterfly::suits(const wide_builder& builder) const {
  return builder.processor.has_masked_access && builder.rows == 1 &&
         builder.lanes >= builder.processor.register_lanes;
}

/// If the group starts at a multiple of its size, each register covers one aligned block.
llvm::Value* butterfly::widen(const wide_access& access, value_lookup values_of) const {
  wide_builder& builder = access.builder;
  const lane_values own = values_of(own_index);
  llvm::Value* const shift = values_of(distance).first;
  const unsigned length = access.elements_in_register();
  llvm::Value* const mask =
      access.is_load() && holds_whole_blocks(*element, builder.lanes) ? nullptr : access.mask;

  const auto move_register = [&](unsigned lane) {
    llvm::SmallVector<llvm::Value*> path;
    for (llvm::Value* index : llvm::drop_end(element->indices()))
      path.push_back(values_of(index).first);
    llvm::Value* const start = builder.CreateXor(
        builder.CreateOr(own.first, lane),
        builder.CreateAnd(shift,
                          llvm::ConstantInt::getSigned(shift->getType(), -std::int64_t{length})));
    path.push_back(builder.CreateIntCast(start, last_index(*element)->getType(),
                                         !llvm::isa<llvm::ZExtInst>(last_index(*element))));
    llvm::Value* const block = builder.CreateGEP(element->getSourceElementType(),
                                                 values_of(element->getOperand(0)).first, path);
    llvm::Value* active = builder.slice(mask, lane, length);
    if (active != nullptr)
      active = builder.CreateIsNeg(exchange(
          builder,
          builder.CreateSExt(active, active->getType()->getWithNewBitWidth(access.bytes * 8)),
          shift));
    return access.is_load()
               ? exchange(builder, access.load(length, block, active), shift)
               : access.store(
                     exchange(builder, builder.slice(access.stored(), lane, length), shift), block,
                     active);
  };
  llvm::Value* is_aligned = builder.CreateIsNull(builder.CreateAnd(own.first, builder.lanes - 1));
  if (own.stride_holds != nullptr)
    is_aligned = builder.CreateLogicalAnd(own.stride_holds, is_aligned);
  return builder.choose(
      is_aligned,
      [&] {
        llvm::Value* const moved = builder.in_pieces(length, move_register);
        return access.is_load() ? moved : nullptr;
      },
      [&] { return access.lane_by_lane(); });
}

std::optional<butterfly> find_butterfly(const llvm::Instruction& access,
                                        const shape_analysis& shapes) {
  const llvm::Instruction* const operation = index_operation(access);
  if (operation == nullptr || !shapes.of(operation).is_varying())
    return std::nullopt;
  const auto* const element =
      llvm::cast<llvm::GetElementPtrInst>(llvm::getLoadStorePointerOperand(&access));
  const auto is_uniform = [&](const llvm::Value* value) { return shapes.of(value).is_uniform(); };
  const unsigned side = is_uniform(operation->getOperand(0)) ? 1 : 0;
  const butterfly found{element, operation->getOperand(side), operation->getOperand(1 - side)};
  return shapes.of(found.own_index).stride == 1 && is_uniform(found.distance) &&
                 llvm::all_of(llvm::drop_end(element->operands()), is_uniform)
             ? std::optional(found)
             : std::nullopt;
}

void localise_butterflies(llvm::Function& region) {
  for (llvm::Instruction& access : llvm::instructions(region)) {
    if (index_operation(access) == nullptr)
      continue;
    for (llvm::Instruction* user = &access; user->getOpcode() != llvm::Instruction::Xor;) {
      llvm::Use& last = *(user->op_end() - 1);
      llvm::Instruction* const copy = llvm::cast<llvm::Instruction>(last.get())->clone();
      copy->insertBefore(user);
      last.set(copy);
      user = copy;
    }
  }
}

} // namespace hcamp::compiler::cpu
