/// \file
/// The part of a plan that fits a region to the caches.
#pragma once

#include "targets/cpu/plan/plan.h"

namespace hcamp::compiler::cpu {

using stream_list = llvm::SmallVector<const access*>;

/// One access for each stream of global data that neighbouring threads share cache lines of.
stream_list find_streams(region_analysis& analysis);

/// The loop at which groups are to take turns, or null.
const llvm::Loop* plan_turns(const region_analysis& analysis, const stream_list& streams);

/// For an untiled kernel.
stream_plan plan_streaming(const region_analysis& analysis);

/// Each stream fetches what it will need when the innermost thing that moves it has moved on: its
/// loop, the row, the strip of columns or the tile. The rest of `plan` says which that is.
std::vector<prefetch> plan_prefetches(region_analysis& analysis, const stream_list& streams,
                                      const region_plan& plan, const kernel_interface& interface);

/// For a whole kernel: the block that a tile's loop takes next, as in a matrix product.
std::vector<prefetch> plan_prefetches_across_barriers(region_analysis& analysis);

} // namespace hcamp::compiler::cpu
