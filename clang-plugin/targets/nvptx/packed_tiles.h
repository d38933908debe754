/// \file
/// Lets a block hold several tiles, one in each layer along z.
#pragma once

#include "targets/nvptx/coarsening/mapping.h"

namespace hcamp::compiler::nvptx {

/// Gives each tile its own tile memory, and a barrier for its own lanes if they lie in one warp.
/// Larger tiles share the block's barriers, so they must all pass the same ones.
void separate_tiles(llvm::Function& entry, const mapping& plan);

} // namespace hcamp::compiler::nvptx
