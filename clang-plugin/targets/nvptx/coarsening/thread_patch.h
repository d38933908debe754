/// \file
/// How the threads that one hardware thread would run differ, and where they go separate ways.
#pragma once

#include "analysis/accesses.h"
#include "targets/nvptx/coarsening/mapping.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

namespace hcamp::compiler::nvptx {

/// Along x and y. If the body has exchanges, x is the lane.
access_analysis analyse_body(llvm::Function& body);

using block_list = llvm::SmallSetVector<llvm::BasicBlock*, 8>;

/// The blocks that threads may pass after `start` and before `end`.
block_list blocks_between(llvm::BasicBlock* start, const llvm::BasicBlock* end);

/// The blocks between a branch that threads may take differently and the one where they all meet.
/// If the branch leaves a loop, they include the loop.
struct detour {
  llvm::BranchInst* branch;
  llvm::BasicBlock* meeting;
  block_list blocks;
  /// The condition follows from the threads' positions, so neighbours mostly agree on it.
  bool is_mostly_uniform;
};

class thread_patch {
public:
  thread_patch(const access_analysis& kernel, patch_size size);

  unsigned count() const { return size[0] * size[1]; }
  /// Whether one hardware thread can run these threads, an instruction of each in turn.
  bool can_interleave() const { return can_interleave_; }
  llvm::ArrayRef<detour> detours() const { return detours_; }

  bool differs_on(unsigned axis, const llvm::Value& value) const {
    return size[axis] > 1 && !kernel.shapes_along(axis).of(&value).is_uniform();
  }
  bool is_shared(const llvm::Value& value) const {
    return !differs_on(0, value) && !differs_on(1, value);
  }
  /// The first thread, in row-major order, that has the same value as this one.
  unsigned first_with(const llvm::Value& value, unsigned thread) const {
    const unsigned x = thread % size[0];
    return (differs_on(0, value) ? x : 0) + (differs_on(1, value) ? thread - x : 0);
  }
  template <class BlockOrLoop> bool diverges(const BlockOrLoop* place) const {
    return (size[0] > 1 && kernel.shapes_along(0).diverges(place)) ||
           (size[1] > 1 && kernel.shapes_along(1).diverges(place));
  }

  const access_analysis& kernel;
  const patch_size size;

private:
  bool find_detours();
  bool can_be_taken_alone(const detour& way) const;

  std::vector<detour> detours_;
  bool can_interleave_;
};

/// A barrier, a step or an exchange: what threads must reach together.
bool is_meeting(const llvm::Instruction& instruction);

} // namespace hcamp::compiler::nvptx
