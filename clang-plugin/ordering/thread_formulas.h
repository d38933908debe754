/// \file
/// What one thread of a kernel computes, as formulas over bit vectors for LLVM's solver.
///
/// Each loop stands at one unknown iteration. Whatever has no formula is an unknown too, so every
/// real thread fits the formulas. One assumption is made: a counter that a loop tests never wraps.
#pragma once

#include "analysis/control_flow.h"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/SMTAPI.h>

#include <map>

namespace hcamp::compiler::ordering {

using formula = llvm::SMTExprRef;

/// The unknowns of one question.
class formula_pool {
public:
  explicit formula_pool(llvm::SMTSolver& solver) : solver(solver) {}

  formula number(std::uint64_t value, unsigned bits = 32);
  formula unknown(unsigned bits);
  /// The same for the same keys.
  formula named(const void* key, const void* second_key, unsigned bits);
  formula implies(formula condition, formula consequence);
  /// `start + count * step`. The solver learns only that starts below the step never meet.
  formula progression(formula start, formula count, formula step, unsigned bits);

  llvm::SMTSolver& solver;

private:
  std::map<std::pair<const void*, const void*>, formula> named_;
  std::multimap<formula, std::array<formula, 3>> progressions_; ///< By step: start, count, value.
  unsigned unknowns_ = 0;
};

/// For a normalised kernel that reads its argument block.
class thread_formulas {
public:
  struct context {
    formula_pool& pool;
    const control_flow& flow;
    const llvm::PostDominatorTree& post_dominators;
    unsigned position_bits;
    /// Whether the threads of the question agree on a value, or on the iteration of a loop.
    llvm::function_ref<bool(const llvm::Instruction&)> shares_value;
    llvm::function_ref<bool(const llvm::Loop*)> shares_iteration;
  };

  explicit thread_formulas(const context& setting)
      : context_(setting), pool_(setting.pool), solver_(setting.pool.solver) {}

  /// An integer or an address. A truth value has one bit.
  formula of(const llvm::Value* value);
  formula position(unsigned axis);
  formula iteration(const llvm::Loop* loop);
  /// Whether any formula so far has needed the loop's iteration.
  bool depends_on(const llvm::Loop* loop) const { return iterations_.contains(loop); }
  /// The condition under which the thread runs the block.
  formula reaches(const llvm::BasicBlock* block);

private:
  formula compute(const llvm::Value* value);
  formula arithmetic(const llvm::BinaryOperator& operation);
  formula comparison(llvm::CmpInst::Predicate predicate, formula left, formula right);
  formula result_of(const llvm::CallInst& call);
  formula address(const llvm::GEPOperator& step);
  formula choice(const llvm::PHINode& phi);
  formula recurrence(const llvm::PHINode& phi, const llvm::Loop& loop);
  formula takes(const llvm::BasicBlock* from, const llvm::BasicBlock* to);
  formula resized(formula value, unsigned from, unsigned to, bool is_signed);
  formula is_true(const llvm::Value* condition);

  const context& context_;
  formula_pool& pool_;
  llvm::SMTSolver& solver_;
  /// Set if these are the thread's values one iteration of `earlier_in_` before.
  thread_formulas* present_ = nullptr;
  const llvm::Loop* earlier_in_ = nullptr;
  llvm::DenseMap<const llvm::Value*, formula> values_;
  llvm::DenseMap<const llvm::Loop*, formula> iterations_;
  std::array<formula, 3> position_{};
  unsigned depth_ = 0;
};

} // namespace hcamp::compiler::ordering
