/// \file
/// The second half of the CPU's pipeline: plans and makes the code for one instruction set.
#pragma once

#include "targets/cpu/split_kernel.h"

namespace hcamp::compiler::cpu {

image compile_version(const split_kernel& split, const instruction_set& processor, bool optimises,
                      bool reports);

} // namespace hcamp::compiler::cpu
