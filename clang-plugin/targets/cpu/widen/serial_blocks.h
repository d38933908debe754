/// \file
/// Runs a block that is mostly atomic operations one lane after another, as a histogram's is.
///
/// Each atomic would run lane by lane anyway. Computing its operands in the same loop costs less
/// than passing them from vectors through memory.
#pragma once

#include "analysis/shape_analysis.h"
#include "targets/cpu/widen/wide_builder.h"

#include <llvm/ADT/SetVector.h>

namespace hcamp::compiler::cpu {

class serial_block {
public:
  /// Gives nothing if the block is better off as vector code.
  static std::optional<serial_block> plan(const llvm::BasicBlock& block,
                                          const shape_analysis& shapes);

  /// Whether only emit() runs the instruction. The others must be widened as usual, before it.
  bool takes(const llvm::Instruction& instruction) const { return ordered_.contains(&instruction); }

  void emit(wide_builder& builder, value_lookup values_of, llvm::Value* mask) const;

private:
  explicit serial_block(const shape_analysis& shapes) : shapes_(&shapes) {}

  void add_sources(const llvm::Instruction& instruction);

  const shape_analysis* shapes_;
  /// The memory accesses, and all that depends on them.
  llvm::SmallPtrSet<const llvm::Instruction*, 16> ordered_;
  /// Those and the arithmetic that they need, each after its operands.
  llvm::SetVector<const llvm::Instruction*> steps_;
  llvm::SetVector<llvm::Value*> inputs_;
};

} // namespace hcamp::compiler::cpu
