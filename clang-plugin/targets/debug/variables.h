/// \file
/// Gives each of the user's variables a place in memory, where a debugger finds it on every line.
///
/// Range checks must be able to trace addresses. So a variable that holds any goes to registers,
/// and the debugger sees a mirror of it, which the kernel only writes.
#pragma once

#include "ir/kernel.h"
#include "ir/users_code.h"

namespace hcamp::compiler::debug {

/// Expects: unoptimised IR. Also makes a lambda's captures its locals, and drops the library's
/// variables, except the index that an entry makes.
void show_variables(llvm::Module& module, const users_code& users);

/// For a flat kernel, and again after a pass has given it new locals.
void mirror_pointers(kernel_module& kernel);

/// Keeps the optimisers from dropping or moving any access but a read of the argument block.
void fix_order_of_accesses(llvm::Function& body);

/// After the optimisers.
void settle_variables(llvm::Function& body);

} // namespace hcamp::compiler::debug
