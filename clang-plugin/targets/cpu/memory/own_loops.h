/// \file
/// Finds regions in which each thread walks along data of its own, in steps that need not wait for
/// each other: it maps a row or a chunk, or sums up integers. Side by side, threads would fetch
/// those elements one by one. Alone, a thread takes a vector of them at a time.
#pragma once

#include "targets/cpu/thread/region_analysis.h"

namespace hcamp::compiler::cpu {

/// Whether the region is best left to LLVM's loop vectoriser, one thread at a time.
bool suits_own_loops(region_analysis& analysis);

/// Or each run of an inner loop would wait for the lanes of the one before to be added up.
void start_sums_at_zero(region_analysis& analysis);

} // namespace hcamp::compiler::cpu
