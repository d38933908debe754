/// \file
/// Finds the blocks that are better run under their mask than tested for an empty or a full one.
#pragma once

#include "analysis/shape_analysis.h"

namespace hcamp::compiler::cpu {

/// Whether the test that leads to the block is likely to differ between neighbouring threads,
/// unlike a guard such as `i < n`.
bool has_mixed_lanes(const llvm::BasicBlock& block, const shape_analysis& shapes);

/// Whether the block is a few moves within tile memory under a test of loaded data, as in a sort.
/// Given masked accesses, its widened form is then safe with no active lane.
bool suits_predication(const llvm::BasicBlock& block, const shape_analysis& shapes);

} // namespace hcamp::compiler::cpu
