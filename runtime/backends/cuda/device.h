/// \file
/// The `cuda:N` accelerators.
#pragma once

#include "backends/backend.h"

namespace hcamp::detail::cuda {

/// Calls `on_start` whenever a part of the driver has started that will shut down at exit.
backend::discovery discover(void (*on_start)());

} // namespace hcamp::detail::cuda
