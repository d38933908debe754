/// \file
/// Puts a check before each access and division.
#pragma once

#include "targets/checked/code_description.h"
#include "targets/checked/source_map.h"

namespace hcamp::compiler::checker {

/// Expects: a kernel with markers that reads its argument block.
/// Ensures: no marker remains. The second parameter is the hcamp_check_thread. The kernel tests
/// indices and its own variables' bounds itself, and tells the runtime of all shared accesses.
void add_checks(kernel_module& kernel, const source_map& source, code_description& description);

} // namespace hcamp::compiler::checker
