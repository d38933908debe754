/// \file
/// Moves vector loads back into the loop that LLVM took them out of, if the registers cannot hold
/// them. They would be copied to the stack, and be loaded in the loop all the same.
///
/// Expects: tile memory and local arrays as local variables; see scratch_objects.h.
#pragma once

#include "targets/cpu/isa/instruction_set.h"

namespace hcamp::compiler::cpu {

void return_hoisted_loads(llvm::Function& function, const instruction_set& processor);

} // namespace hcamp::compiler::cpu
