/// \file
/// Widens an access whose index has a pattern to plain accesses and permutations. The permutations
/// are the same for every group of lanes, so LLVM computes them before the loop over threads.
#pragma once

#include "analysis/shape_analysis.h"
#include "targets/cpu/widen/wide_access.h"

namespace hcamp::compiler::cpu {

/// Emits `otherwise` for wherever there is no pattern, or it does not hold. Gives the loaded value.
llvm::Value* widen_by_pattern(const wide_access& access, const shape_analysis& shapes,
                              value_lookup values_of, wide_builder::emitter otherwise);

} // namespace hcamp::compiler::cpu
