/// \file
/// Builds the entry of a kernel with stretches. It takes a box's tiles in groups. Each tile runs
/// along its rows up to a stretch; the group runs that side by side, and each tile then carries on.
///
/// The spare lanes of a small group repeat its first tile, which is harmless since a stretch has no
/// atomics. If too few tiles are left, or one is cut short, they run along their rows throughout.
#pragma once

#include "targets/cpu/across/stretches.h"

namespace hcamp::compiler::cpu {

/// Takes the place of build_entry, and sets the image's lanes and scratch_bytes. Gives null, and
/// changes nothing, if plan_stretches finds none.
llvm::Function* build_entry_for_groups(const region_set& regions, llvm::ArrayRef<row_code> rows,
                                       const scratch_layout& scratch,
                                       const kernel_interface& interface,
                                       const instruction_set& processor, bool reports,
                                       image& result);

} // namespace hcamp::compiler::cpu
