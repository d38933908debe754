/// \file
/// Indices that come from data often lie close together: in a small table, or in a run that follows
/// the threads. A few instructions tell, and then plain accesses and permutations serve all lanes.
#pragma once

#include "targets/cpu/widen/wide_access.h"

namespace hcamp::compiler::cpu {

/// A vector of addresses, as one base and a vector of elements' numbers.
struct lane_indices {
  static std::optional<lane_indices> of(wide_builder& builder, llvm::Value* addresses,
                                        unsigned element_bytes);
  /// Whether the number of each active lane is below `count`.
  llvm::Value* are_below(wide_builder& builder, unsigned count, llvm::Value* mask) const;

  llvm::Value* base;
  llvm::Value* numbers; ///< Of 32 or 64 bits.
  bool is_signed;
};

/// Picks words from several registers' worth, by the low bits of one register of indices.
llvm::Value* pick_words(wide_builder& builder, llvm::Value* words, llvm::Value* picks);

/// Emits `otherwise` for wherever the addresses are far apart. Gives the loaded value.
llvm::Value* widen_by_window(const wide_access& access, llvm::Value* addresses,
                             wide_builder::emitter otherwise);

} // namespace hcamp::compiler::cpu
