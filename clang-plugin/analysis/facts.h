/// \file
/// The comparisons of integers that are known to hold at a place in a kernel.
#pragma once

#include "analysis/step_list.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

#include <deque>

namespace hcamp::compiler::ranges {

/// Stands for itself and all earlier ones. Null stands for none.
struct fact {
  /// What the analysis of a loop supposes about a counter, which is `left`.
  struct hypothesis {
    step range;
    /// If set, `!=` counts as this, so the result is a guess that must be checked.
    std::optional<llvm::CmpInst::Predicate> unequal_means = std::nullopt;
  };

  const fact* earlier = nullptr;
  llvm::CmpInst::Predicate predicate = llvm::CmpInst::ICMP_EQ;
  llvm::Value* left = nullptr;
  llvm::Value* right = nullptr; ///< Null in a hypothesis.
  std::optional<hypothesis> supposed = std::nullopt;
};

/// Those that came after `given`, oldest first. Of very many, only the latest.
llvm::SmallVector<const fact*> facts_after(const fact* given, const fact* known);

/// For a function that does not change meanwhile. Equal requests give the same fact.
class fact_tree {
public:
  explicit fact_tree(const llvm::DominatorTree& dominators);

  const fact* in(const llvm::BasicBlock* block) const { return in_block_.lookup(block); }
  const fact* with(const fact* known, llvm::Value* condition, bool is_true);
  /// Adds what a thread learns on its way from `start` to `from`, and over the edge to `to`.
  const fact* along(const fact* known, const llvm::BasicBlock* start, const llvm::BasicBlock* from,
                    const llvm::BasicBlock* to);
  const fact* supposing(const fact* known, llvm::PHINode& counter, fact::hypothesis supposed);
  /// Adds a fact of another list.
  const fact* again(const fact* known, const fact& other);

private:
  const fact* comparing(const fact* known, llvm::CmpInst::Predicate predicate, llvm::Value* left,
                        llvm::Value* right);
  const fact* over_edge(const fact* known, const llvm::BasicBlock* from,
                        const llvm::BasicBlock* to);
  const fact* on_entering(const fact* known, const llvm::BasicBlock* block);

  const llvm::DominatorTree& dominators_;
  std::deque<fact> all_;
  llvm::DenseMap<std::tuple<const fact*, unsigned, llvm::Value*, llvm::Value*>, const fact*> known_;
  llvm::DenseMap<const llvm::BasicBlock*, const fact*> in_block_;
  unsigned depth_ = 0;
};

} // namespace hcamp::compiler::ranges
