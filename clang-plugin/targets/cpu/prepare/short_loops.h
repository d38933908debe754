/// \file
/// Unrolls loops that end after a few iterations because a tile's size bounds their counter, such
/// as the `for (i = local; i < 20; i += 16)` that fills a tile's halo. Each copy is then a guarded
/// access, which needs no mask that lasts and can be prefetched.
///
/// Expects: a flat kernel whose thread indices still have their ranges.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::cpu {

void unroll_short_loops(kernel_module& kernel);

} // namespace hcamp::compiler::cpu
