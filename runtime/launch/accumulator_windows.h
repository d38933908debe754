/// \file
/// Decides where a CPU kernel's workers may collect updates in copies of their own. Whether that
/// pays is for the back end to say. See <hcamp/accumulators.h>.
#pragma once

#include "launch/arguments.h"

namespace hcamp::detail {

/// Appends the windows to a block that has all its addresses.
void add_accumulator_windows(const hcamp_kernel& kernel, const view_list& views,
                             argument_block& block);

} // namespace hcamp::detail
