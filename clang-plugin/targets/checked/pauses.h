/// \file
/// Puts a numbered pause in place of each barrier, step and wait.
#pragma once

#include "targets/checked/code_description.h"
#include "targets/checked/source_map.h"

namespace hcamp::compiler::checker {

/// `void (i32 pause)`: the thread waits here. See hcamp_check_thread::pause.
constexpr llvm::StringLiteral pause_primitive = "hcamp.pause";

/// The calls of the barrier primitive, in the order that ordering/pauses.h releases them in.
llvm::SmallVector<llvm::CallInst*> pauses_in_order(kernel_module& kernel);

void add_pauses(kernel_module& kernel, const source_map& source, code_description& description);

} // namespace hcamp::compiler::checker
