/// \file
/// Wraps a kernel's body in a PTX entry, which finds the threads that each hardware thread runs.
///
/// Ensures: no position or barrier primitive remains, and no thread beyond the domain runs.
#pragma once

#include "targets/nvptx/coarsening/coarsen.h"

namespace hcamp::compiler::nvptx {

/// The entry takes the body's name and place. The runtime's cuda/block_shape.cpp mirrors it.
void make_entry(kernel_module& kernel, const kernel_interface& interface, const coarsening& plan);

} // namespace hcamp::compiler::nvptx
