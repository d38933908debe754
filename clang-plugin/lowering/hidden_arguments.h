/// \file
/// Passes a kernel what it uses without capturing it: the launch's log.
///
/// Expects: a flat kernel whose second parameter is still the grid.
/// Ensures: each is reached through a pointer at the end of the argument block, which grows.
#pragma once

#include "lowering/kernel.h"

namespace hcamp::compiler {

void add_hidden_arguments(kernel_module& kernel, kernel_interface& interface);

} // namespace hcamp::compiler
