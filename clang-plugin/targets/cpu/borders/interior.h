/// \file
/// Makes the version of a region that runs between a row's borders (analysis/pieces.h). There a
/// test such as `x + 1 < width` is the same for all threads and iterations, and an index such as
/// `min(x, n)` or `x % n` is a plain sum, so groups of lanes need neither masks nor checks.
///
/// Expects: a normalised region.
#pragma once

#include "targets/cpu/thread/region_analysis.h"

namespace hcamp::compiler::cpu {

struct interior_gains {
  std::size_t borders = 0;
  bool solves_index = false;
  bool solves_only_bits = true; ///< As in `i & mask`, whose pieces are powers of two.
  bool solves_test = false;
  bool solves_test_in_loop = false;
  bool evens_loop = false; ///< Only in the interior do all threads leave some loop together.
  bool differs_between_tiles = false;
};

interior_gains gains_of_interior(region_analysis& analysis);

struct interior {
  /// Takes the region's parameters, and gives the number of threads from there on that `code` may
  /// run, if it gets the first of them as run_start.
  llvm::Function* length;
  llvm::Function* code;
};

interior make_interior(llvm::Function& region);

} // namespace hcamp::compiler::cpu
