/// \file
/// Chooses how many threads of a region run side by side.
#pragma once

#include "targets/cpu/instruction_set.h"

namespace hcamp::compiler::cpu {

/// A power of two. Several registers a value keep the arithmetic units busy while one result
/// waits for another, as long as the busiest loop's values still fit the registers.
/// `row` is the number of threads along x, which is all that lanes can span.
unsigned choose_lanes(llvm::Function& region, unsigned row, const instruction_set& processor);

} // namespace hcamp::compiler::cpu
