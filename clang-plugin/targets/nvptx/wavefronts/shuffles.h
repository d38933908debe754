/// \file
/// Turns a wavefront's exchanges and steps into a warp's shuffles, votes and barriers.
///
/// Expects: a body that runs lanes `n` and `n + 32` interleaved, and all of them at each exchange.
#pragma once

#include "targets/nvptx/coarsening/interleave.h"

namespace hcamp::compiler::nvptx {

void lower_exchanges(llvm::Function& body, const thread_copies& copies);

} // namespace hcamp::compiler::nvptx
