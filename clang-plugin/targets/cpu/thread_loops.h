/// \file
/// Builds a kernel's hcamp_cpu_entry: loops over the box's tiles, over the regions that a tile
/// goes through, and over each region's threads.
#pragma once

#include "targets/cpu/barrier_split.h"
#include "targets/cpu/instruction_set.h"

namespace hcamp::compiler::cpu {

/// The code for one row of a region's threads.
struct row_code {
  llvm::Function* full = nullptr; ///< Runs `lanes` threads.
  unsigned lanes = 1;
  llvm::Function* rest = nullptr; ///< Runs up to `rest_lanes`. Null if nothing can be left over.
  unsigned rest_lanes = 1;
  llvm::Function* bound = nullptr; ///< See row_bound::evaluate.
};

/// `rows` has an element for each region.
llvm::Function* build_entry(const region_set& regions, llvm::ArrayRef<row_code> rows,
                            const kernel_interface& interface, const instruction_set& processor);

} // namespace hcamp::compiler::cpu
