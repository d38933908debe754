/// \file
/// Lets a thread end itself through `abort`, `assert`, `direct3d_abort` or a trap. It leaves the
/// reason in the launch's log and returns, which barriers tolerate on every target.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler {

/// `void ()`: one of the functions that stop a thread.
constexpr llvm::StringLiteral stop_at_foreign_pointer = "__hcamp_foreign_pointer";

bool stops_thread(const llvm::Function& callee);

/// Makes each `throw` of a library, such as that of `optional::value`, a call that stops the
/// thread.
void stop_in_place_of_throws(llvm::Module& module,
                             llvm::function_ref<bool(const llvm::Function&)> is_library);

/// Expects: unoptimised IR with line tables, in which each assertion still has its own text.
/// Ensures: each such call is the `stop` primitive, with its reason as a string.
void name_thread_stops(llvm::Module& module);

/// Expects: a flat kernel.
/// Ensures: each stop is a store through the `log` primitive and a return. Gives the reasons, as
/// hcamp_kernel::stop_reasons holds them.
std::string lower_thread_stops(kernel_module& kernel);

} // namespace hcamp::compiler
