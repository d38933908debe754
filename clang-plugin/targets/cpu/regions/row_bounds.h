/// \file
/// Turns a guard such as `if (i < stride)` or `if (i == 0)` into a bound on the loop over threads.
///
/// Expects: a normalised region of a tiled kernel.
/// Ensures: the region is unchanged, guard included, so running more threads than the bound is
/// harmless. Thread 0 must run in any case, since it leaves the values that the tile shares.
#pragma once

#include <optional>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace hcamp::compiler::cpu {

struct row_bound {
  /// Takes the region's parameters and ignores thread_x. Gives, as an unsigned number, a count
  /// of threads beyond which none in the row has any effect.
  llvm::Function* evaluate = nullptr;
  std::optional<unsigned> constant;
};

/// Whether it does more than leave a value that the tile shares.
bool has_effect(const llvm::Instruction& instruction);

/// `evaluate` is null if an effect that no guard covers is likely to need the whole row.
row_bound find_row_bound(llvm::Function& region);

} // namespace hcamp::compiler::cpu
