/// \file
/// Builds the arithmetic that tells how far a row runs, from some thread on, before it meets a
/// border in any iteration of any loop. All of it follows from that thread's inputs, and cannot
/// trap.
#pragma once

#include "analysis/harmless_copy.h"
#include "analysis/pieces.h"

namespace hcamp::compiler {

class piece_bounds {
public:
  /// `parameter_for` gives the first thread's value of each of the function's parameters.
  piece_bounds(const piece_analysis& pieces, llvm::IRBuilder<>& builder,
               value_source parameter_for);

  /// The number of threads that lie in one piece at every border, as a 32-bit number. May be 0.
  llvm::Value* length();

  /// For one of the analysis's steps: a value that lies in the same piece as all that those
  /// threads have. It is the first thread's own, unless a loop moves it.
  llvm::Value* sample(llvm::Value* value) const { return range_of(value).low; }

private:
  /// The first thread's values lie between `low` and `low + spread`, modulo the type's size.
  struct range {
    llvm::Value* low;
    llvm::Value* spread; ///< Null for a value that is no integer.
    std::int64_t stride = 0;
  };

  /// If something holds for the first thread, it does for this many more.
  struct room {
    llvm::Value* holds;
    llvm::Value* more;
  };

  range range_of(llvm::Value* value) const;
  range compute(llvm::Instruction& step);
  range after_border(llvm::Instruction& step, border next);
  range of_arithmetic(llvm::Instruction& step);
  range of_rising_function(llvm::Instruction& step);
  range of_tested_counter(const loop_limit& limit);
  range of_counter(const loop_counter& counter, const loop_limit& limit);
  llvm::Value* at_lows(const llvm::Instruction& step);
  llvm::Value* high(range values) { return builder_.CreateAdd(values.low, values.spread); }
  range flipped(range values);
  range difference(range left, range right);
  range product(range values, llvm::Value* factor);

  void keep_to_piece(llvm::Instruction& instruction, border next);
  void keep_quotient(range dividend, const llvm::Instruction& division);
  void keep_order(const llvm::Instruction& instruction, range own, range other);
  void keep_bits_above(range values, llvm::Value* low_bits);
  void keep(room limit);
  room in_order(range lesser, range greater, llvm::CmpInst::Predicate predicate);
  room without_wrap(range values, bool is_signed);
  room within(range values, llvm::Value* first, llvm::Value* last);
  llvm::Value* steps_in(llvm::Value* distance, std::int64_t stride);
  llvm::Value* call(llvm::Intrinsic::ID name, llvm::Value* left, llvm::Value* right) {
    return builder_.CreateBinaryIntrinsic(name, left, right);
  }

  const piece_analysis& pieces_;
  llvm::IRBuilder<>& builder_;
  llvm::DenseMap<const llvm::Value*, range> ranges_;
  room kept_{};
};

} // namespace hcamp::compiler
