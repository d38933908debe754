/// \file
/// One lane often waits, or signals, for its whole wavefront: `if (lane == 0) lock();`. The others
/// must then not run ahead of its wait, nor lag behind its signal.
#pragma once

#include "ordering/waits.h"

namespace hcamp::compiler::ordering {

/// Gives the steps that it has added.
llvm::SmallVector<llvm::CallInst*> keep_lanes_with_deputies(llvm::ArrayRef<located_access> accesses,
                                                            llvm::ArrayRef<wait_loop> waits,
                                                            const thread_pairs& threads);

} // namespace hcamp::compiler::ordering
