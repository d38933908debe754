/// \file
/// Puts a check before each access and division, and a pause in place of each barrier.
#pragma once

#include "checker/code_description.h"
#include "checker/source_map.h"

namespace hcamp::compiler::checker {

/// `void (i32 pause)`: the thread waits here. See hcamp_check_thread::pause.
constexpr llvm::StringLiteral pause_primitive = "hcamp.pause";

/// Expects: a kernel with markers that reads its argument block.
/// Ensures: no marker remains. The second parameter is the hcamp_check_thread. The kernel tests
/// indices and its own variables' bounds itself, and tells the runtime of all shared accesses.
void add_checks(kernel_module& kernel, const source_map& source, code_description& description);

/// Barriers that were not there at add_checks count as exchanges within a wavefront.
void add_pauses(kernel_module& kernel, const source_map& source, code_description& description);

} // namespace hcamp::compiler::checker
