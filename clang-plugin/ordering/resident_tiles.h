/// \file
/// Lets a CPU kernel's tiles wait for each other, through <hcamp/resident_tiles.h>.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::ordering {

/// Notes that the read may wait for another tile. The first note makes the argument block grow.
void mark_poll_across_tiles(llvm::Instruction& poll, kernel_interface& interface);
bool has_polls_across_tiles(const llvm::Module& module);

/// Expects: a CPU image that is otherwise finished. Changes nothing if it has no such read.
void keep_tiles_resident(image& code, const kernel_interface& interface);

} // namespace hcamp::compiler::ordering
