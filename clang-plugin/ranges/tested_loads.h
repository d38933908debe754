/// \file
/// A load with a range test reads a clamped index and then selects, which suits vector code. This
/// pass puts it under a branch instead, which scalar code predicts.
#pragma once

#include <llvm/IR/Function.h>

namespace hcamp::compiler::ranges {

void branch_around_tested_loads(llvm::Function& region);

} // namespace hcamp::compiler::ranges
