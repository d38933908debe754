/// \file
/// A warp's atomic additions to tile memory take turns where their words lie in one bank, or are
/// the same word. So each word of such a variable becomes the sum of several, in different banks,
/// and a lane adds to its own.
#pragma once

#include "analysis/accesses.h"

namespace hcamp::compiler::nvptx {

/// The small tile variables whose 32-bit words loops only add to, without using the results, and
/// that the rest of the kernel only loads and stores.
llvm::SmallVector<llvm::GlobalVariable*> find_bins(const access_analysis& kernel);

void give_lanes_own_bins(const access_analysis& kernel);

} // namespace hcamp::compiler::nvptx
