/// \file
/// Finds the regions in which the lanes are better spent on tiles: thread t of 8 or 16 tiles at
/// once. A test of the local index is uniform there, and an index into tile memory that follows
/// from it is a plain vector access. That suits trees, sorting networks and diagonal sweeps.
///
/// Expects: regions that have been planned along their rows. It changes nothing.
#pragma once

#include "targets/cpu/emit/row_code.h"
#include "targets/cpu/regions/barrier_split.h"

#include <set>

namespace hcamp::compiler::cpu {

/// Regions with neighbouring numbers. Tiles come together at the first, and part after leaving
/// them.
struct stretch {
  unsigned first = 0;
  unsigned last = 0;
  /// The objects of the scratch memory that are transposed on the way in, and on the way out.
  std::set<std::uint64_t> brought;
  std::set<std::uint64_t> returned;
  bool ends_kernel = true;
  /// For each thread of each tile.
  double cost_along_rows = 0;
  double cost_across = 0;
};

/// Gives none where this mapping is illegal, or would not gain clearly.
std::vector<stretch> plan_stretches(const region_set& regions, llvm::ArrayRef<row_code> rows,
                                    const scratch_layout& scratch,
                                    const kernel_interface& interface,
                                    const instruction_set& processor);

} // namespace hcamp::compiler::cpu
