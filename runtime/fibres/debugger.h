/// \file
/// Decides whether a launch gives up the other cores for the sake of a tool.
#pragma once

#include <hcamp/kernel_abi.h>

namespace hcamp::detail {

/// A debugger's step would be cut short whenever another worker reached a breakpoint, and
/// ThreadSanitizer would need a tile's worth of threads for each.
bool wants_one_worker(const hcamp_kernel& kernel);

} // namespace hcamp::detail
