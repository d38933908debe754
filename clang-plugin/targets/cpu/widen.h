/// \file
/// Widens a region across thread_x: one call of the result runs several neighbouring threads.
///
/// Expects: a normalised region.
/// Ensures: every lane computes what its thread would. Uniform branches stay branches and
/// divergent ones become masks, in loops too. thread_x and thread_slot are those of lane 0.
#pragma once

#include "lowering/shape_analysis.h"
#include "targets/cpu/instruction_set.h"

namespace hcamp::compiler::cpu {

/// How a region's values differ between neighbours along x.
shape_analysis analyse_lanes(const llvm::Function& region, const control_flow& flow);

/// If `is_partial` is set, only the first active_lanes lanes run, and there must be at least one.
llvm::Function* widen(llvm::Function& region, unsigned lanes, bool is_partial,
                      const instruction_set& processor);

} // namespace hcamp::compiler::cpu
