/// \file
/// Finds the borders along a region's row: where a test such as `x + 1 < width` changes, or an
/// index such as `min(x, n)` or `x % n` leaves its stride. Between borders, groups of lanes can run
/// a version that needs neither masks nor checks for those.
///
/// Expects: a normalised region.
#pragma once

#include "analysis/shape.h"

namespace llvm {
class Function;
} // namespace llvm

namespace hcamp::compiler::cpu {

struct interior {
  /// The exact shapes that some instructions have between borders.
  shape_map shapes = shape_map();
  /// Takes the region's parameters, and gives the number of threads from there on for which the
  /// shapes hold. Null if there is nothing to gain.
  llvm::Function* length = nullptr;
};

interior find_interior(llvm::Function& region);

} // namespace hcamp::compiler::cpu
