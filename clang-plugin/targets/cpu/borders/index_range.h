/// \file
/// Bounds an index that a loop moves, such as `x + k` for `k` from `-radius` to `radius`.
#pragma once

#include "targets/cpu/thread/region_analysis.h"

namespace hcamp::compiler::cpu {

/// A thread's index stays between `lowest` and `lowest + spread`, modulo 2^32. Both follow from the
/// region's parameters, and `spread` is the same for a whole row.
struct index_range {
  llvm::Value* lowest;
  llvm::Value* spread;
};

/// For an `int`. An instruction that is linear in `between_borders` is taken to be so over the
/// whole range. May add instructions without effect to the region.
std::optional<index_range> range_of(llvm::Value& index, region_analysis& analysis,
                                    const shape_map& between_borders);

} // namespace hcamp::compiler::cpu
