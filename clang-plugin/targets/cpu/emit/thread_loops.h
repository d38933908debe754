/// \file
/// Builds a kernel's hcamp_cpu_entry: loops over the box's tiles, over the regions that a tile
/// goes through, and over each region's threads.
#pragma once

#include "targets/cpu/axes/axes.h"
#include "targets/cpu/emit/row_code.h"
#include "targets/cpu/regions/barrier_split.h"

namespace hcamp::compiler::cpu {

/// `rows` has an element for each region.
llvm::Function* build_entry(const region_set& regions, llvm::ArrayRef<row_code> rows,
                            const kernel_interface& interface, const launch_axes& axes,
                            const instruction_set& processor);

} // namespace hcamp::compiler::cpu
