/// \file
/// Passes a kernel what it uses without capturing it: the launch's log, and the host's variables.
///
/// Expects: a flat kernel whose second parameter is still the grid.
/// Ensures: each is reached through a pointer at the end of the argument block, which grows.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler {

/// Leaves only a declaration, which stands for the host's variable in any module that it joins.
void mark_as_hosts(llvm::GlobalVariable& global, const variable& description);

void add_hidden_arguments(kernel_module& kernel, kernel_interface& interface);

} // namespace hcamp::compiler
