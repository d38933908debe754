/// \file
/// Sees indices and tests as piecewise affine functions of the thread's position and of the loops'
/// counters. A *border* is an instruction at which the pieces change: a comparison, a minimum, a
/// choice, a division, a mask or an extension. Between borders all of them are affine.
/// piece_bounds.h computes where the next border lies.
///
/// Expects: a normalised function.
#pragma once

#include "analysis/shape_analysis.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Instructions.h>

namespace hcamp::compiler {

/// A value within one piece. What it can be for a thread follows from that thread's inputs.
struct affine_form {
  bool is_fixed() const { return stride == 0 && !moves; }

  std::int64_t stride = 0;
  bool never_wraps = true; ///< As in a shape.
  bool moves = false;      ///< A loop changes it, by the same amount for all threads.
};

struct border {
  /// What must not change within a piece.
  enum class kind : std::uint8_t {
    order,     ///< Which side of a comparison is the greater.
    equality,  ///< The sides of a comparison differ, unless they have one stride.
    extreme,   ///< A minimum or maximum gives `operand`; a saturated difference does not saturate.
    choice,    ///< A select gives `operand`.
    magnitude, ///< The operand is not negative.
    quotient,
    high_bits, ///< Those above the lowest run of ones or zeros in a mask, or that a shift keeps.
    extension, ///< The operand's sign.
    signs,     ///< The operands' signs, for LLVM's form of `x < 0 || y < 0`.
    zeros,     ///< The operands are not zero, for its form of `x == 0 && y == 0`.
  };

  bool is_test() const {
    return form == kind::order || form == kind::equality || form == kind::signs ||
           form == kind::zeros;
  }

  kind form;
  unsigned operand = 0; ///< The one that the result follows.
};

struct loop_counter {
  llvm::PHINode* phi = nullptr;
  llvm::Value* start = nullptr;
  llvm::Instruction* next = nullptr; ///< Adds the step, or subtracts it.
  llvm::Value* step = nullptr;
};

/// A loop goes on only while this counter, before or after its step, compares so with a bound.
struct loop_limit {
  loop_counter counter;
  llvm::ICmpInst* test = nullptr;
  llvm::Value* bound = nullptr;
  llvm::CmpInst::Predicate goes_on{};
  bool tests_next = false;
};

class piece_analysis {
public:
  /// `position` rises by 1 along a row. `is_given` accepts the other parameters and the loads that
  /// a whole row shares, and that can be read before it runs.
  piece_analysis(const control_flow& flow, llvm::Value& position,
                 llvm::function_ref<bool(const llvm::Value&)> is_given);

  /// Those that a test or an address depends on.
  const llvm::MapVector<llvm::Instruction*, border>& borders() const { return borders_; }
  /// The borders and all that they follow from, each after its operands.
  llvm::ArrayRef<llvm::Instruction*> steps() const { return steps_; }
  std::optional<affine_form> form_of(const llvm::Value* value) const;
  const loop_counter& counter(const llvm::PHINode& phi) const { return counters_.at(&phi); }
  const loop_limit& limit(const llvm::PHINode& phi) const { return limits_.at(phi.getParent()); }

private:
  class classifier;

  void keep_what_matters(const control_flow& flow);

  llvm::DenseMap<const llvm::Value*, affine_form> forms_;
  llvm::DenseMap<const llvm::PHINode*, loop_counter> counters_;
  llvm::DenseMap<const llvm::BasicBlock*, loop_limit> limits_;
  llvm::MapVector<llvm::Instruction*, border> borders_;
  std::vector<llvm::Instruction*> steps_;
};

/// Where an address with a guessed stride may lie if neighbouring threads are on both sides of a
/// border: on a line with this stride, which goes through a known place.
struct address_piece {
  enum class anchor : std::uint8_t { guess, first_thread, last_thread };

  std::int64_t stride;
  anchor through;
};

/// A wrap shifts the guessed line, a clamp adds level ones, and a mirror adds opposite ones. Any
/// other address has no pieces.
llvm::SmallVector<address_piece> pieces_of(const llvm::Value& address,
                                           const shape_analysis& shapes);

} // namespace hcamp::compiler
