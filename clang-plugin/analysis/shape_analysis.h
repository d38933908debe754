/// \file
/// Finds, conservatively, the shape of every value and where threads part and meet.
///
/// Expects: a normalised function, free of data races, whose calls depend on their arguments only.
#pragma once

#include "analysis/control_flow.h"
#include "analysis/shape.h"

namespace hcamp::compiler {

class shape_analysis {
public:
  /// `inputs` may name instructions too. Parameters that it does not name are uniform.
  shape_analysis(const control_flow& flow, shape_map inputs);

  shape of(const llvm::Value* value) const;
  /// Whether threads may leave the block by different edges.
  bool diverges(const llvm::BasicBlock* block) const { return divergent_branches_.contains(block); }
  /// Whether threads may enter the block by different edges, or after different iterations.
  bool joins(const llvm::BasicBlock* block) const { return joins_.contains(block); }
  /// Whether threads may leave the loop at different times or places.
  bool diverges(const llvm::Loop* loop) const { return divergent_loops_.contains(loop); }

private:
  bool update(const llvm::Instruction& instruction);
  shape phi_shape(const llvm::PHINode& phi) const;
  void find_joins(llvm::ArrayRef<llvm::BasicBlock*> paths, const llvm::Loop* loop);

  const control_flow& flow_;
  shape_map inputs_;
  shape_map shapes_;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 8> divergent_branches_;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 8> joins_;
  llvm::SmallPtrSet<const llvm::Loop*, 4> divergent_loops_;
};

} // namespace hcamp::compiler
