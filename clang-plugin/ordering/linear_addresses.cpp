#include "ordering/linear_addresses.h"

#include "ir/primitives.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::ordering {
namespace {

/// Only the low 32 bits count: addresses that differ there differ, whatever has wrapped.
struct linear_form {
  explicit linear_form(const located_access& access) : layout(access.instruction->getDataLayout()) {
    add(access.address, 1, 0);
  }
  linear_form(const llvm::DataLayout& data, const llvm::Value* value, unsigned depth)
      : layout(data) {
    add(value, 1, depth);
  }

  /// For a multiple of one value, times what is linear in the thread's position.
  bool add_product(const linear_form& multiple, const linear_form& place, std::uint32_t factor) {
    if (multiple.others.size() != 1 || multiple.constant != 0 || multiple.scale != nullptr ||
        multiple.strides != decltype(strides){} || !place.others.empty() ||
        place.strides == decltype(strides){} ||
        (scale != nullptr && scale != multiple.others.begin()->first))
      return false;
    scale = multiple.others.begin()->first;
    factor *= multiple.others.begin()->second;
    others[scale] += factor * place.constant;
    for (unsigned axis = 0; axis < HCAMP_AXES; ++axis)
      scaled_strides[axis] += factor * place.strides[axis];
    return true;
  }

  /// A scale only moves elements further apart. If it were 0, this one would lie before its array.
  bool take_scale_for_one() {
    const bool cannot_be_zero = llvm::isKnownNonZero(scale, layout) ||
                                (static_cast<int>(constant) < 0 && others.size() == 2);
    if (strides != decltype(strides){} || !cannot_be_zero)
      return false;
    strides = scaled_strides;
    constant += std::exchange(others[scale], 0);
    return true;
  }

  void add(const llvm::Value* value, std::uint32_t factor, unsigned depth) {
    using namespace llvm::PatternMatch;
    constexpr unsigned most_depth = 12;
    const llvm::Value* left = nullptr;
    const llvm::Value* right = nullptr;
    std::uint64_t number = 0;
    llvm::MapVector<llvm::Value*, llvm::APInt> indices;
    llvm::APInt offset(64, 0);
    const auto* const call = llvm::dyn_cast<llvm::CallInst>(value);
    const auto* const step = llvm::dyn_cast<llvm::GEPOperator>(value);
    const bool is_wide = layout.getTypeSizeInBits(value->getType()) >= 32 && ++depth < most_depth;
    if (is_wide && match(value, m_ConstantInt(number))) {
      constant += factor * number;
    } else if (call != nullptr && call->getCalledOperand()->getName() == primitive::thread) {
      strides[primitive::axis_of(*call)] += factor;
    } else if (is_wide && match(value, m_AddLike(m_Value(left), m_Value(right)))) {
      add(left, factor, depth);
      add(right, factor, depth);
    } else if (is_wide && match(value, m_Mul(m_Value(left), m_ConstantInt(number)))) {
      add(left, factor * number, depth);
    } else if (is_wide && match(value, m_Mul(m_Value(left), m_Value(right)))) {
      const linear_form one(layout, left, depth), other(layout, right, depth);
      if (!add_product(one, other, factor) && !add_product(other, one, factor))
        others[value] += factor;
    } else if (is_wide && match(value, m_Shl(m_Value(left), m_ConstantInt(number))) &&
               number < 32) {
      add(left, factor << number, depth);
    } else if (is_wide && match(value, m_ZExtOrSExt(m_Value(left))) &&
               left->getType()->isIntegerTy(32)) {
      add(left, factor, depth);
    } else if (is_wide && step != nullptr && step->collectOffset(layout, 64, indices, offset)) {
      constant += factor * offset.getZExtValue();
      add(step->getPointerOperand(), factor, depth);
      for (const auto& [index, stride] : indices)
        add(index, factor * stride.getZExtValue(), depth);
    } else {
      others[value] += factor;
    }
  }

  const llvm::DataLayout& layout;
  std::uint32_t constant = 0;
  std::array<std::uint32_t, HCAMP_AXES> strides{};
  llvm::SmallDenseMap<const llvm::Value*, std::uint32_t> others;
  const llvm::Value* scale = nullptr; ///< Such as the stride of a tree's level.
  std::array<std::uint32_t, HCAMP_AXES> scaled_strides{};
};

} // namespace

bool stay_apart(const located_access& first, const located_access& second,
                const std::array<int, HCAMP_AXES>& reach,
                llvm::function_ref<bool(const llvm::Instruction&)> is_shared) {
  constexpr std::int64_t most_neighbours = 4096;
  linear_form one(first);
  linear_form other(second);
  if ((one.scale != nullptr || other.scale != nullptr) &&
      (one.scale != other.scale || one.constant != other.constant || !one.take_scale_for_one() ||
       !other.take_scale_for_one()))
    return false;
  if (one.strides != other.strides || one.others != other.others ||
      std::int64_t{reach[0] + 1} * (reach[1] + 1) * (reach[2] + 1) > most_neighbours ||
      llvm::any_of(one.others, [&](const auto& term) {
        const auto* const instruction = llvm::dyn_cast<llvm::Instruction>(term.first);
        return instruction != nullptr && !is_shared(*instruction);
      }))
    return false;
  for (int z = -reach[2]; z <= reach[2]; ++z)
    for (int y = -reach[1]; y <= reach[1]; ++y)
      for (int x = -reach[0]; x <= reach[0]; ++x) {
        const std::uint32_t distance = one.constant - other.constant + x * one.strides[0] +
                                       y * one.strides[1] + z * one.strides[2];
        if ((x != 0 || y != 0 || z != 0) && (distance < second.bytes || -distance < first.bytes))
          return false;
      }
  return true;
}

} // namespace hcamp::compiler::ordering
