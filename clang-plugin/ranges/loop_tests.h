/// \file
/// Tests an index that a loop moves in even steps once, before the loop: at its first and its last
/// value. A thread that fails takes a copy of the loop, which keeps the tests.
///
/// Expects: a kernel whose accesses are marked with their safety.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::ranges {

void hoist_tests_from_loops(kernel_module& kernel, const kernel_interface& interface);

} // namespace hcamp::compiler::ranges
