/// \file
/// Widens loads, stores and prefetches, by the shape of their address. An inactive lane never
/// touches memory. Each function gives the loaded value, and emits `otherwise` for wherever its way
/// does not serve.
#pragma once

#include "targets/cpu/widen/wide_access.h"

namespace hcamp::compiler::cpu {

/// For a load or store that is neither atomic nor volatile. Adjacent addresses become plain vector
/// accesses, and small strides accesses and shuffles. The functions below take the rest.
llvm::Value* widen_access(const wide_access& access, const shape_analysis& shapes,
                          value_lookup values_of);

/// Fetches each cache line that the lanes' addresses span, if they are close together.
void widen_prefetch(wide_builder& builder, const llvm::Instruction& prefetch,
                    const lane_values& addresses, shape address);

/// An index with a pattern becomes plain accesses and permutations. These are the same for every
/// group of lanes, so LLVM computes them before the loop over threads.
llvm::Value* widen_by_pattern(const wide_access& access, const shape_analysis& shapes,
                              value_lookup values_of, wide_builder::emitter otherwise);

/// An index such as `x / 2`, `x | 1` or `x / 2 * 4 + 1` picks the same places in every group of
/// lanes, as where pixels share their colour. Two plain loads and a constant shuffle then serve.
llvm::Value* widen_by_period(const wide_access& access, llvm::Value* addresses,
                             wide_builder::emitter otherwise);

/// Indices that come from data often lie close together: in a small table, or in a run that follows
/// the threads. A few instructions tell, and then plain accesses and permutations serve all lanes.
llvm::Value* widen_by_window(const wide_access& access, llvm::Value* addresses,
                             wide_builder::emitter otherwise);

/// Records are moved whole and transposed. The rest are gathers and scatters.
llvm::Value* widen_scattered(const wide_access& access, llvm::Value* addresses);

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

} // namespace hcamp::compiler::cpu
