/// \file
/// Views may share elements, so a loop that sums into one view must store and reload in each
/// iteration. This pass has the launch check that they do not, and keeps the sum in a register.
///
/// Expects: a kernel whose fallback has been split off, to run where the check fails.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler {

void assume_views_apart(kernel_module& kernel, kernel_interface& interface);

} // namespace hcamp::compiler
