/// \file
/// Tells AMD's back end who must see an atomic access, and keeps it to what can reach them.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::amdgpu {

/// An atomic includes the host if its address is raw, and then uses only what PCIe carries.
/// Expects: tile variables that have no address space yet.
void lower_atomics(llvm::Function& body, const kernel_interface& interface);

} // namespace hcamp::compiler::amdgpu
