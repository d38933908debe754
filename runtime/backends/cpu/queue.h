/// \file
/// The queue of the `cpu`, `simd` and `ref` devices.
#pragma once

#include "backends/backend.h"

namespace hcamp::detail::cpu {

/// Without `in_parallel`, one thread runs each kernel from its first index to its last.
std::unique_ptr<backend::queue> make_queue(bool in_parallel);

} // namespace hcamp::detail::cpu
