/// \file
/// What it costs when each thread walks along a row of its own, far from its neighbours' rows.
#pragma once

#include "targets/cpu/thread/region_analysis.h"

namespace hcamp::compiler::cpu {

/// In instructions of scalar code.
unsigned work_of(const llvm::Instruction& instruction);

/// A guess at how often the loop's body runs for each thread.
double likely_runs(const llvm::Loop& loop);

/// Whether the region does little but write or search such rows, element by element.
bool mostly_scatters_along_rows(llvm::Function& region, region_analysis& analysis);

/// The registers of lanes that suit the region, if such walks decide that. More rows at once would
/// push each other out of the cache.
std::optional<unsigned> registers_for_row_walks(region_analysis& analysis);

} // namespace hcamp::compiler::cpu
