/// \file
/// A load or store that is being widened, as every way of doing that sees it.
///
/// It moves one scalar for each lane, or a record: an array of neighbouring scalars, its fields.
#pragma once

#include "targets/cpu/thread/region_analysis.h"
#include "targets/cpu/widen/wide_builder.h"

#include <llvm/Analysis/VectorUtils.h>

namespace hcamp::compiler::cpu {

struct wide_access {
  wide_access(wide_builder& wide, const llvm::Instruction& scalar,
              llvm::ArrayRef<lane_values> values, llvm::Value* active)
      : builder(wide), instruction(scalar), operands(values), mask(active),
        type(llvm::getLoadStoreType(const_cast<llvm::Instruction*>(&scalar))),
        field_type(type->isArrayTy() ? type->getArrayElementType() : type),
        fields(type->isArrayTy() ? type->getArrayNumElements() : 1),
        bytes(scalar.getDataLayout().getTypeStoreSize(field_type)),
        alignment(std::min(llvm::getLoadStoreAlignment(const_cast<llvm::Instruction*>(&scalar)),
                           llvm::commonAlignment(llvm::Align(sizeof(double)), bytes))) {}

  bool is_load() const { return llvm::isa<llvm::LoadInst>(instruction); }
  const lane_values& address() const { return operands.back(); }
  llvm::Value* lane_by_lane() const { return builder.lane_by_lane(instruction, operands, mask); }

  /// The address, with another value in the place of its only index that is not uniform.
  llvm::Value* address_with(const llvm::Use* place, llvm::Value* index, value_lookup values_of,
                            const llvm::Value* part = nullptr) const {
    const auto* const element = llvm::cast<llvm::GetElementPtrInst>(
        part != nullptr ? part : llvm::getLoadStorePointerOperand(&instruction));
    llvm::SmallVector<llvm::Value*> path;
    for (const llvm::Use& step : element->indices())
      path.push_back(&step == place ? index : values_of(step).first);
    llvm::Value* const base = element->getOperand(0);
    return builder.CreateGEP(element->getSourceElementType(),
                             place->getUser() == element
                                 ? values_of(base).first
                                 : address_with(place, index, values_of, base),
                             path);
  }

  bool has_masked_form() const {
    return bytes <= 8 && (builder.processor.has_mask_registers ||
                          (builder.processor.has_masked_access && bytes >= 4));
  }
  unsigned elements_in_register() const {
    return std::max(1U, builder.processor.register_lanes * 4 / bytes);
  }

  /// A `bool` takes a byte of memory, but a vector of them would take a bit each.
  llvm::Type* element_type() const {
    return field_type->isIntegerTy(1) ? builder.getInt8Ty() : field_type;
  }
  llvm::Type* vector_type(unsigned length) const {
    return llvm::FixedVectorType::get(element_type(), length);
  }

  /// The load's result, from a vector of element_type() for each field.
  llvm::Value* loaded(llvm::function_ref<llvm::Value*(unsigned)> make_field) const {
    llvm::Value* whole = llvm::PoisonValue::get(builder.wide_type(type));
    for (unsigned field = 0; field < fields; ++field) {
      llvm::Value* const part =
          builder.CreateTruncOrBitCast(make_field(field), builder.wide_type(field_type));
      whole = type->isArrayTy() ? builder.CreateInsertValue(whole, part, field) : part;
    }
    return whole;
  }
  llvm::Value* stored(unsigned field = 0) const {
    llvm::Value* const whole = builder.wide(operands.front());
    return builder.CreateZExtOrBitCast(type->isArrayTy() ? builder.CreateExtractValue(whole, field)
                                                         : whole,
                                       vector_type(builder.lanes));
  }
  /// What `length` lanes store, as it lies in memory with `step` elements from one to the next.
  llvm::Value* stored_records(unsigned start, unsigned length, unsigned step) const {
    llvm::SmallVector<llvm::Value*> parts(step, llvm::PoisonValue::get(vector_type(length)));
    for (unsigned field = 0; field < fields; ++field)
      parts[field] = builder.slice(stored(field), start, length);
    return builder.CreateShuffleVector(llvm::concatenateVectors(builder, parts),
                                       llvm::createInterleaveMask(length, step));
  }

  /// A null `active` loads every element.
  llvm::Value* load_vector(llvm::Type* vector, llvm::Value* from, llvm::Value* active) const {
    if (active == nullptr)
      return builder.CreateAlignedLoad(vector, from, alignment);
    // Outside the program's data the inactive lanes are left open, so that the mask can go.
    return builder.CreateMaskedLoad(vector, from, alignment, active,
                                    may_be_global(llvm::getLoadStorePointerOperand(&instruction))
                                        ? llvm::Constant::getNullValue(vector)
                                        : llvm::PoisonValue::get(vector));
  }
  llvm::Value* load(unsigned length, llvm::Value* from, llvm::Value* active) const {
    return load_vector(vector_type(length), from, active);
  }
  llvm::Value* store(llvm::Value* vector, llvm::Value* to, llvm::Value* active) const {
    if (active == nullptr)
      return builder.CreateAlignedStore(vector, to, alignment);
    return builder.CreateMaskedStore(vector, to, alignment, active);
  }

  wide_builder& builder;
  const llvm::Instruction& instruction;
  llvm::ArrayRef<lane_values> operands;
  llvm::Value* mask;
  llvm::Type* type;
  llvm::Type* field_type;
  unsigned fields;
  unsigned bytes; ///< Of one field.
  llvm::Align alignment;
};

} // namespace hcamp::compiler::cpu
