/// \file
/// The values that stay the same in a quiet loop for as long as no view needs to be acquired.
///
/// That is more than LLVM can know: no store of the program's changes a view, whatever its type,
/// and no ticket that is good turns bad.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>

namespace hcamp::compiler::host {

using block_set = llvm::SmallSetVector<llvm::BasicBlock*, 16>;

class steady_values {
public:
  /// `hot` has the loop's blocks that run while nothing is acquired, all of which are quiet.
  steady_values(const llvm::Loop& loop, const block_set& hot, llvm::AAResults& aliases);

  /// Null for a value that may change. Equal values have one leader, which is either known at the
  /// top of the loop, or an instruction whose operands have leaders.
  llvm::Value* leader_of(llvm::Value& value);
  /// Whether it reads a view that the loop uses.
  bool reads_view(llvm::LoadInst& load);
  /// Phis at the top of the loop that were given another value as their leader, which they have
  /// from the second iteration on. LLVM makes them of a load that the loop's test repeats.
  llvm::ArrayRef<llvm::PHINode*> carried() const { return carried_; }

private:
  /// A steady address, and some bytes from there.
  using place = std::pair<llvm::Value*, std::int64_t>;

  struct view {
    place start;
    std::int64_t bytes;
  };

  llvm::Value* find_leader(llvm::Instruction& instruction);
  llvm::Value* leader_of_phi(llvm::PHINode& phi);
  bool is_unchanged(llvm::LoadInst& load);
  place place_of(llvm::Value& address);

  const llvm::Loop& loop_;
  const block_set& hot_;
  llvm::AAResults& aliases_;
  const llvm::DataLayout& layout_;
  llvm::SmallVector<llvm::Instruction*> writers_;
  llvm::SmallVector<view> views_;
  llvm::SmallVector<llvm::Instruction*> leaders_;
  llvm::SmallVector<llvm::PHINode*> carried_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> known_;
};

} // namespace hcamp::compiler::host
