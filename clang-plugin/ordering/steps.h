/// \file
/// Places a step wherever one lane's access to tile memory may meet another lane's earlier one.
///
/// A step comes as late as it can, but outside as many branches and loops as it can: one that all
/// threads reach together is only a barrier. The two sides of a branch have no order between them.
#pragma once

#include "ordering/waits.h"

namespace hcamp::compiler::ordering {

/// Gives the steps. With `needs_volatile`, one of two accesses must be volatile for them to count.
llvm::SmallVector<llvm::CallInst*> place_steps(llvm::ArrayRef<located_access> accesses,
                                               llvm::ArrayRef<wait_loop> waits,
                                               thread_pairs& threads, bool needs_volatile);

} // namespace hcamp::compiler::ordering
