/// \file
/// A function's loops and dominators, and an order of its blocks that suits masked execution.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace hcamp::compiler {

/// Gives every function reducible loops in simplified and LCSSA form, two-way branches only and
/// one return, which every block can reach.
void normalise_control_flow(llvm::Module& module);

/// For a normalised function that does not change meanwhile.
class control_flow {
public:
  explicit control_flow(llvm::Function& function);

  /// Every edge but a loop's back edge goes forwards. A loop's blocks are adjacent, and so are
  /// the blocks that a block dominates within its loop.
  llvm::ArrayRef<llvm::BasicBlock*> order() const { return order_; }
  unsigned position(const llvm::BasicBlock* block) const { return positions_.lookup(block); }
  llvm::Loop* loop_of(const llvm::BasicBlock* block) const { return loops_.getLoopFor(block); }
  const llvm::LoopInfo& loops() const { return loops_; }
  llvm::LoopInfo& loops() { return loops_; }
  llvm::DominatorTree& dominators() { return dominators_; }
  const llvm::DominatorTree& dominators() const { return dominators_; }

  /// The nearest dominator that runs once each time that the block could. Null for the entry,
  /// and the preheader for a loop's header.
  llvm::BasicBlock* scope_of(const llvm::BasicBlock* block) const;
  /// Whether all that enter the block's scope reach the block, in the same iteration.
  bool is_inevitable(const llvm::BasicBlock* block) const;

private:
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  std::vector<llvm::BasicBlock*> order_;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> positions_;
};

} // namespace hcamp::compiler
