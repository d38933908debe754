/// \file
/// Unrolls loops that end after a few iterations because a tile's size bounds their counter, such
/// as the `for (i = local; i < 20; i += 16)` that fills a tile's halo. Each copy is then a guarded
/// access, which needs no mask that lasts and can be prefetched.
///
/// In a tile of fixed size, it also unrolls the levels of a small tree or scan whose threads reach
/// neighbouring elements. Every stride is then a constant, and the tile can stay in registers.
///
/// Expects: a flat kernel whose thread indices still have their ranges.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::cpu {

void unroll_short_loops(kernel_module& kernel, const kernel_interface& interface);

} // namespace hcamp::compiler::cpu
