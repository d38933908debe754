/// \file
/// The tests that a thread must pass to do anything in a region, such as `i < stride` or
/// `i % (2 * stride) == 0`, and what follows from them.
///
/// Expects: a region without switches.
#pragma once

#include <llvm/IR/Function.h>

#include <optional>

namespace hcamp::compiler::cpu {

/// Conditions, and the values that they all need. None is itself a conjunction.
using thread_guard = llvm::SmallVector<std::pair<llvm::Value*, bool>, 2>;

/// Whether it does more than leave a value that the tile shares.
bool has_effect(const llvm::Instruction& instruction);

/// One for each block with an effect. Other threads may be left out or run, except that thread 0
/// must run, since it leaves the values that the tile shares.
std::vector<thread_guard> guards_of_effects(llvm::Function& region);

struct row_bound {
  /// Takes the region's parameters and ignores thread_x. Gives, as an unsigned number, a count
  /// of threads beyond which none in the row has any effect.
  llvm::Function* evaluate = nullptr;
  std::optional<unsigned> constant;
};

/// `evaluate` is null if an effect that no guard covers is likely to need the whole row.
row_bound find_row_bound(llvm::Function& region);

} // namespace hcamp::compiler::cpu
