/// \file
/// Decides whether a loop can do without the tests of its views, and what must hold for that.
#pragma once

#include "host/quiet_code.h"
#include "host/steady_values.h"

#include <llvm/ADT/MapVector.h>

#include <optional>

namespace hcamp::compiler::host {

struct view_loop_plan {
  llvm::Loop* loop = nullptr;
  /// The blocks that run while nothing is acquired, each after those that dominate it.
  block_set hot;
  /// The blocks that start to acquire a view.
  block_set cold;
  /// In an order in which they can be run at the top of the loop: the steady loads from views and
  /// buffers, and the branches that must go one way.
  llvm::SmallVector<llvm::Instruction*> steps;
  /// The way of each of those branches.
  llvm::DenseMap<llvm::Instruction*, llvm::BasicBlock*> ways;
  /// For the loop's instructions that the steps are made from. See steady_values.
  llvm::MapVector<llvm::Value*, llvm::Value*> leaders;
  /// They must equal their leaders, before any step.
  llvm::SmallVector<llvm::PHINode*> carried;
  /// Leaders that load from an address which is known to be good only once the loop has used it.
  llvm::SmallSetVector<llvm::Value*, 8> doubtful_loads;
};

/// Gives nothing for a loop that has no such tests, is not quiet, or whose views change.
std::optional<view_loop_plan> plan_view_loop(llvm::Loop& loop, const llvm::LoopInfo& loops,
                                             quiet_code& quiet, llvm::AAResults& aliases);

} // namespace hcamp::compiler::host
