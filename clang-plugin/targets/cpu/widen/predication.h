/// \file
/// Finds the blocks that are better run under their mask than tested for an empty or a full one.
#pragma once

#include "analysis/shape_analysis.h"
#include "targets/cpu/isa/instruction_set.h"

namespace hcamp::compiler::cpu {

/// Whether the test that leads to the block is likely to differ between neighbouring threads,
/// unlike a guard such as `i < n`.
bool has_mixed_lanes(const llvm::BasicBlock& block, const shape_analysis& shapes);

/// Whether the blocks from this one up to `end` take less time than a wrong guess at whether any
/// lane runs them, as in a sort. Their widened form is then safe with no active lane.
bool suits_predication(const llvm::BasicBlock& block, const llvm::BasicBlock& end,
                       const control_flow& flow, const shape_analysis& shapes,
                       const instruction_set& processor);

/// The same for several iterations of a loop that has a limit of its own, as in a comparison of
/// strings. Only its loads from uniform addresses need an active lane.
bool suits_idle_iterations(const llvm::Loop& loop, const shape_analysis& shapes);

} // namespace hcamp::compiler::cpu
