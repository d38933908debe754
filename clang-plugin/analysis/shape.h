/// \file
/// How a value differs between neighbouring threads, and how each operation changes that.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace hcamp::compiler {

/// The most threads of one row that run side by side. A guessed stride can be checked only up to
/// this many.
constexpr unsigned most_lanes = 64;

struct shape {
  enum class kind : std::uint8_t { unknown, uniform, linear, varying };

  static shape uniform() { return {kind::uniform, 0, true, false}; }
  static shape linear(std::int64_t stride) { return {kind::linear, stride, true, false}; }
  static shape varying() { return {kind::varying, 0, false, false}; }

  bool is_uniform() const { return form == kind::uniform; }
  bool is_linear() const { return form == kind::linear; }
  bool is_varying() const { return form == kind::varying; }
  bool operator==(const shape&) const = default;

  kind form = kind::unknown;
  /// Each thread's value is this much above the one before in its row, modulo the type's size.
  std::int64_t stride = 0;
  /// The values of the threads that use them do not cross from the largest signed one to the
  /// smallest.
  bool never_wraps = true;
  /// The stride is likely but must be checked at run time, as for `i % n` or `min(i, n)`.
  bool is_guess = false;
};

inline bool is_exactly_linear(shape form) { return form.is_linear() && !form.is_guess; }

using shape_map = llvm::DenseMap<const llvm::Value*, shape>;

/// The most that can be said of a value that has one shape or the other.
shape merge(shape left, shape right);

using shape_source = llvm::function_ref<shape(const llvm::Value*)>;

/// The shape of any instruction but a phi, from the shapes of its operands.
shape shape_of_result(const llvm::Instruction& instruction, shape_source shape_of);

/// Whether the instruction cannot trap and has no operand that changes along a row.
bool is_level(const llvm::Instruction& instruction, shape_source shape_of);

bool is_magnitude(const llvm::Instruction& instruction);

/// Whether the instruction extends an integer of this shape, and certainly keeps its stride.
bool extends_linearly(const llvm::Instruction& instruction, shape operand);

/// For an operation that is linear only piece by piece: the operand that it follows.
unsigned piecewise_operand(const llvm::Instruction& instruction, shape_source shape_of);

/// How to check such an operation. That operand and the result are compared at the first and the
/// last thread.
enum class linearity_check : std::uint8_t { none, as_signed, as_unsigned };

/// For an instruction whose result is linear.
linearity_check check_needed(const llvm::Instruction& instruction);

} // namespace hcamp::compiler
