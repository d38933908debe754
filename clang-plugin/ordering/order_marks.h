/// \file
/// An optimiser sees one thread, and would drop or move accesses that its neighbours count on.
/// Marks keep them in place, and keep the points at which threads meet again after a branch.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::ordering {

/// Expects: a flat kernel that no optimiser has seen.
/// Ensures: it is as tidy as an optimised flat kernel, as far as the marks allow.
void add_order_marks(kernel_module& kernel);

void remove_order_marks(kernel_module& kernel);

} // namespace hcamp::compiler::ordering
