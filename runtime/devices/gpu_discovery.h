/// \file
/// Asks each back end for its GPUs.
#pragma once

#include "backends/backend.h"

namespace hcamp::detail::backend {

/// Finds the devices beyond the CPU's. Calls `on_start` whenever a part of a driver has started
/// that will shut down at exit. The runtime's tests link in a definition of their own.
discovery discover_gpus(void (*on_start)());

} // namespace hcamp::detail::backend
