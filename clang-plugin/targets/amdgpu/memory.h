/// \file
/// Tells AMD's back end where each piece of memory is.
#pragma once

#include "ir/kernel.h"

#include <llvm/Support/Error.h>

namespace hcamp::compiler::amdgpu {

/// Fails, with the remedy, if the kernel needs more tile memory or locals than the hardware has.
llvm::Error check_memory_limits(const kernel_module& kernel);

/// Tile memory becomes LDS and locals become private. Their uses see flat pointers.
void assign_address_spaces(kernel_module& kernel);

} // namespace hcamp::compiler::amdgpu
