/// \file
/// Finds a region's border tests, such as `x > 0` and `x + 1 < width`. Most groups of lanes lie
/// wholly on one side of each, and can run a version that needs no masks for them.
///
/// Expects: a normalised region.
#pragma once

#include <llvm/ADT/SmallVector.h>

namespace llvm {
class Function;
class ICmpInst;
} // namespace llvm

namespace hcamp::compiler::cpu {

struct interior {
  llvm::SmallVector<llvm::ICmpInst*> border_tests;
  /// Takes the region's parameters, and gives 1 if the group that starts there agrees on every
  /// test, or else 0. Null if there are no tests, or the region has a loop: a group on the border
  /// runs one register at a time, which would leave a loop waiting for its own results.
  llvm::Function* agrees = nullptr;
};

interior find_interior(llvm::Function& region, unsigned lanes);

} // namespace hcamp::compiler::cpu
