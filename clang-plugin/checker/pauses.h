/// \file
/// Puts a numbered pause in place of each barrier.
#pragma once

#include "checker/code_description.h"
#include "checker/source_map.h"

namespace hcamp::compiler::checker {

/// `void (i32 pause)`: the thread waits here. See hcamp_check_thread::pause.
constexpr llvm::StringLiteral pause_primitive = "hcamp.pause";

/// Barriers that are added after this count as exchanges within a wavefront.
void mark_users_barriers(llvm::Module& module);

void add_pauses(kernel_module& kernel, const source_map& source, code_description& description);

} // namespace hcamp::compiler::checker
