/// \file
/// Wraps a kernel's body in a PTX entry: one hardware thread for each of the kernel's.
///
/// Ensures: no primitive remains, and threads beyond the domain return at once.
#pragma once

#include "lowering/kernel.h"

namespace hcamp::compiler::nvptx {

/// The entry takes the body's name and place. The runtime's cuda/kernel.cpp launches it.
void make_entry(kernel_module& kernel, const kernel_interface& interface);

} // namespace hcamp::compiler::nvptx
