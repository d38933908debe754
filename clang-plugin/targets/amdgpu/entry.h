/// \file
/// Wraps a kernel's body in an AMD kernel: one work-item for each thread.
///
/// Ensures: no primitive remains, and the argument block is the only argument. No thread needs a
/// guard, since the hardware cuts short the groups at the end of a grid.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::amdgpu {

/// The entry takes the body's name and place. The runtime's hsa/kernel.cpp launches it.
void make_entry(kernel_module& kernel, const kernel_interface& interface);

} // namespace hcamp::compiler::amdgpu
