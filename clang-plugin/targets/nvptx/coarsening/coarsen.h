/// \file
/// Coarsening: one hardware thread runs several of a kernel's threads.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::nvptx {

/// The default runs one thread in each.
struct coarsening {
  unsigned axis = 0;
  unsigned factor = 1;
  /// Untiled only: the body for one thread, for the edge of the domain.
  llvm::Function* single = nullptr;
  /// Only with wide accesses: see add_alignment_test.
  llvm::Function* alignment_test = nullptr;

  /// Otherwise a hardware thread's threads are a block apart, so that warps read as they did.
  bool runs_neighbours(const kernel_interface& interface) const {
    return alignment_test != nullptr || (!interface.is_tiled() && axis > 0);
  }
};

/// Leaves the body to run one thread if that is faster. Its control flow is normalised.
coarsening coarsen(kernel_module& kernel, const kernel_interface& interface);

} // namespace hcamp::compiler::nvptx
