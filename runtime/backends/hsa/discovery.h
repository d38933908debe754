/// \file
/// Finds the AMD GPUs that ROCr offers. It makes no queue and loads no code.
#pragma once

#include "backends/backend.h"

namespace hcamp::detail::hsa {

/// Calls `on_start` once ROCr has started, since parts of it shut down at exit.
backend::discovery discover(void (*on_start)());

} // namespace hcamp::detail::hsa
