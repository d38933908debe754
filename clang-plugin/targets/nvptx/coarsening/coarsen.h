/// \file
/// Carries out a mapping on a kernel's body. The result is IR that knows nothing of PTX.
#pragma once

#include "targets/nvptx/coarsening/interleave.h"

namespace hcamp::compiler::nvptx {

struct coarse_code {
  /// Untiled only: the body for one thread, for the edge of the domain.
  llvm::Function* single = nullptr;
  std::vector<requirement> requirements;
  thread_copies copies; ///< Good for the exchanges between lanes.
};

/// What all versions start from: a normalised body whose copies of records are loads and stores.
void prepare_for_mapping(kernel_module& kernel);

/// Makes a tile's sizes constants, if the program writes them. Gives what that assumes.
std::vector<requirement> fix_tile_sizes(kernel_module& kernel, const kernel_interface& interface);

/// The body then runs the mapping's threads, and its position is that of the first.
coarse_code coarsen(kernel_module& kernel, const kernel_interface& interface, const mapping& plan);

} // namespace hcamp::compiler::nvptx
