/// \file
/// Views may share elements, so a thread's accesses to them must keep their order. Where that costs
/// time, this pass has the launch check that they do not. A sum in a view then stays in a register,
/// and the members of a record can be stored together.
///
/// Expects: a kernel whose fallback has been split off, to run where the check fails.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler {

void assume_views_apart(kernel_module& kernel, kernel_interface& interface);

/// Drops the instruction's alias scopes unless they come from here. Any others speak of one thread,
/// and would be wrong for several side by side.
void keep_only_scopes_of_launch(llvm::Instruction& instruction);

} // namespace hcamp::compiler
