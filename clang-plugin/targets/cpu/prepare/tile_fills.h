/// \file
/// Deals out anew the iterations of a loop in which a tile's threads fill a patch together:
///
///     for (i = flat_local; i < 18 * 18; i += tile_threads) patch[i / 18][i % 18] = ...;
///
/// Neighbouring lanes there straddle rows, and would need gathers. The loop becomes one over rows
/// and one over columns, between two barriers, since other threads now write each element.
///
/// Expects: a flat kernel whose thread indices are still calls, with a tile of fixed size.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::cpu {

void fill_tiles_by_rows(kernel_module& kernel, const kernel_interface& interface);

} // namespace hcamp::compiler::cpu
