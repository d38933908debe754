/// \file
/// Code under a guard such as `x == 0` runs for one thread of a row. Computing its values from the
/// number that the guard names makes them uniform, so that it stays scalar when it is widened.
///
/// Expects: a region without switches.
#pragma once

#include <llvm/IR/Function.h>

namespace hcamp::compiler::cpu {

void specialise_lone_threads(llvm::Function& region);

} // namespace hcamp::compiler::cpu
