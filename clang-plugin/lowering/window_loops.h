/// \file
/// Takes the thread's position out of comparisons that have it on both sides. Then a loop such as
/// `for (int i = x - radius; i <= x + radius; ++i)` is seen to end at once for all threads.
///
/// Expects and ensures: a normalised function.
#pragma once

#include "analysis/shape_analysis.h"

namespace hcamp::compiler {

/// `position` says how the function's inputs differ between neighbouring threads.
void compare_offsets(llvm::Function& region, shape_map position);

} // namespace hcamp::compiler
