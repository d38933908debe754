/// \file
/// How the threads along one axis of a kernel differ, and where they go separate ways.
#pragma once

#include "analysis/shape_analysis.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

namespace hcamp::compiler::nvptx {

/// The blocks between a branch that threads may take differently and the one where they all meet.
struct detour {
  llvm::BranchInst* branch;
  llvm::BasicBlock* meeting;
  llvm::SmallSetVector<llvm::BasicBlock*, 8> blocks;
  /// The condition follows from the threads' positions, so neighbours mostly agree on it.
  bool is_mostly_uniform;
};

class axis_analysis {
public:
  /// The body's control flow is normalised.
  axis_analysis(llvm::Function& body, unsigned axis);

  /// Whether one hardware thread can run several of these threads, an instruction of each in turn.
  bool can_interleave() const { return can_interleave_; }
  llvm::ArrayRef<detour> detours() const { return detours_; }
  bool is_shared(const llvm::Value& value) const { return shapes.of(&value).is_uniform(); }

  llvm::Function& body;
  const unsigned axis;
  const control_flow flow;
  const shape_analysis shapes;

private:
  bool find_detours();

  std::vector<detour> detours_;
  bool can_interleave_;
};

bool is_call_of(const llvm::Value& value, llvm::StringRef primitive);

/// Whether the value is computed from the thread's position and the argument block alone.
bool follows_from_position(const llvm::Value& value);

} // namespace hcamp::compiler::nvptx
