/// \file
/// Wraps a kernel's body in a PTX entry, which finds the threads that each hardware thread runs.
///
/// Ensures: no position primitive remains, and no thread beyond the domain runs.
#pragma once

#include "targets/nvptx/coarsening/block_tallies.h"

namespace hcamp::compiler::nvptx {

/// The entry takes the body's name and place. The runtime's cuda/block_shape.cpp mirrors it.
/// An untiled launch of coarse code runs `single` at the edge of its domain.
block_place make_entry(kernel_module& kernel, const kernel_interface& interface,
                       const mapping& plan, llvm::Function* single);

/// Those that remain are for a whole block.
void lower_barriers(llvm::Module& module);

} // namespace hcamp::compiler::nvptx
