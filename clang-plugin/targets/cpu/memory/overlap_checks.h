/// \file
/// Two views may share elements, so a thread's accesses to them must keep their order. This gives
/// a loop a second version, for the threads whose stores touch nothing that it reaches otherwise.
#pragma once

#include "targets/cpu/thread/region_analysis.h"

namespace hcamp::compiler::cpu {

/// For a loop of one block whose only side effects are plain stores.
class overlap_check {
public:
  /// Computes the check before the loop, and leaves the control flow as it is. Gives nothing if the
  /// range of some address is unknown, or there are too many.
  static std::optional<overlap_check> prepare(llvm::BasicBlock& body, region_analysis& analysis);

  /// Makes a copy of the loop for the threads that fail the check, or gives false if none can.
  /// The region must be normalised again. No loop around this one may then be unrolled, since each
  /// check holds for one run of the loop.
  bool apply() const;

private:
  llvm::BasicBlock* preheader_ = nullptr;
  llvm::BasicBlock* body_ = nullptr;
  llvm::BasicBlock* exit_ = nullptr;
  llvm::Value* is_apart_ = nullptr; ///< Null if there is nothing to check.
  /// The accesses in a group lie at constant distances from each other.
  std::vector<llvm::SmallVector<llvm::Instruction*>> groups_;
};

/// Whether a check has shown that the two, in whichever iterations, may change places.
bool are_checked_apart(const llvm::Instruction& first, const llvm::Instruction& second);

/// For an access that replaces several of one group.
void copy_overlap_mark(const llvm::Instruction& from, llvm::Instruction& to);

} // namespace hcamp::compiler::cpu
