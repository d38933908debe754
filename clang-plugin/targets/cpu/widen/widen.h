/// \file
/// Widens a region across thread_x, and maybe thread_y: one call of the result runs several
/// neighbouring threads.
///
/// Expects: a normalised region.
/// Ensures: every lane computes what its thread would. Uniform branches stay branches and
/// divergent ones become masks, in loops too. The position and slot are those of lane 0.
#pragma once

#include "analysis/shape_analysis.h"
#include "targets/cpu/widen/wide_builder.h"

namespace hcamp::compiler::cpu {

struct widening {
  lane_group group;
  /// Only the first active_lanes lanes of each row run, and there must be at least one.
  bool is_partial = false;
  bool is_at_border = false; ///< So guessed strides are unlikely to hold, and masks to be full.
  bool reports = false;      ///< Gives a remark on each slow operation.
};

llvm::Function* widen(llvm::Function& region, const widening& request,
                      const instruction_set& processor);

} // namespace hcamp::compiler::cpu
