/// \file
/// Finds loops in which each thread sums up bytes or shorts of its own, as in a comparison of
/// blocks. Side by side, threads would fetch those one by one. Alone, a thread takes a vector of
/// them at a time, since the order of an integer sum does not matter.
#pragma once

#include "targets/cpu/thread/region_analysis.h"

namespace hcamp::compiler::cpu {

bool sums_narrow_elements(llvm::Loop& loop, region_analysis& analysis);

/// Or each run of an inner loop would wait for the lanes of the one before to be added up.
void start_sums_at_zero(region_analysis& analysis);

} // namespace hcamp::compiler::cpu
