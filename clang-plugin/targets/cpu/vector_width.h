/// \file
/// Chooses how many threads of a region run side by side.
#pragma once

#include "lowering/kernel.h"
#include "targets/cpu/instruction_set.h"

namespace hcamp::compiler::cpu {

/// A power of two. Several registers a value keep the arithmetic units busy while one result
/// waits for another, as long as the busiest loop's values still fit the registers.
unsigned choose_lanes(llvm::Function& region, const kernel_interface& interface,
                      const instruction_set& processor);

} // namespace hcamp::compiler::cpu
