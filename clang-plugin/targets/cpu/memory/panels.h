/// \file
/// In a product of matrices and its like, a loop loads the same values for every row. A strip of
/// columns can load them once, into a panel in the scratch memory, from which its rows then read in
/// sequence. That spares them gathers, split cache lines and a page for each iteration.
///
/// Expects: a normalised region of an untiled kernel. tile_x is the strip's first column.
#pragma once

#include "targets/cpu/thread/region_analysis.h"

namespace hcamp::compiler::cpu {

/// Only the pages that a launch uses cost memory.
constexpr std::uint64_t panel_bytes = 16 << 20;

struct panel_plan {
  const llvm::Loop* loop = nullptr;
  llvm::SmallVector<llvm::Instruction*> loads;
};

/// The loads that every thread of a column repeats, if it enters the region's first loop at all.
panel_plan find_shared_loads(const region_analysis& analysis, const kernel_interface& interface);

struct panel_versions {
  /// Fills its column. If that is complete, it stores 1 in the column's word of the first row.
  llvm::Function* filler;
  llvm::Function* reader; ///< The region, with those loads taken from the panel.
};

/// The panel lies at `offset` in the scratch memory, and has `width` columns. This ends the use of
/// the region's analysis.
panel_versions make_panel_versions(llvm::Function& region, const panel_plan& plan,
                                   std::uint64_t offset, unsigned width);

} // namespace hcamp::compiler::cpu
