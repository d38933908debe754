/// \file
/// Proves that two different threads of a tile cannot touch the same memory, with LLVM's solver.
///
/// Accesses outside a tile variable, or outside a row of one, are left out of account. The solver's
/// effort is limited by a count and not by time, so the answers are the same on every machine.
#pragma once

#include "analysis/shape_analysis.h"
#include "ir/kernel.h"
#include "ordering/located_accesses.h"
#include "ordering/thread_formulas.h"

namespace hcamp::compiler::ordering {

/// For a kernel that reads its argument block. It is normalised here, and its control flow must
/// not change meanwhile.
class thread_pairs {
public:
  thread_pairs(kernel_module& kernel, const kernel_interface& interface);

  struct question {
    llvm::ArrayRef<const located_access*> earlier; ///< One thread makes one of these, of one block.
    const located_access& later;                   ///< The other makes this.
    /// The outermost loop around the first that has begun another iteration between them.
    const llvm::Loop* repeated = nullptr;
    bool at_any_time = false; ///< Nothing is known of their order.
    bool in_one_wavefront = true;
  };

  /// Two captures may point anywhere, also to the same data.
  bool may_collide(const question& asked);
  /// From now on, whatever needs the solver may collide.
  void stop_solving();

private:
  void describe_threads(thread_formulas& first, thread_formulas& second, formula_pool& pool,
                        bool in_one_wavefront);
  formula stays_inside(const located_access& access, thread_formulas& thread, formula_pool& pool);
  formula may_store_other_value(const llvm::StoreInst& store, thread_formulas& first,
                                thread_formulas& second);
  std::optional<bool> check();
  bool may_hold(formula claim, llvm::ArrayRef<formula> iterations, formula_pool& pool);
  bool has_barrier_in_each_iteration(const llvm::Loop& loop) const;

  const kernel_interface& interface_;
  std::array<llvm::Value*, HCAMP_AXES> lengths_;
  llvm::SMTSolverRef solver_;
  unsigned checks_ = 0;

public:
  const control_flow flow;
  const shape_analysis shapes;
  const llvm::DominatorTree dominators;
  const llvm::PostDominatorTree post_dominators;
};

} // namespace hcamp::compiler::ordering
