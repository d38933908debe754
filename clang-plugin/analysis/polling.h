/// \file
/// Finds the kernels that may run until the host has stored something.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler {

/// Whether a loop may see, through a pointer or in a variable, what another agent stores meanwhile.
/// Views and arrays do not count: the host's access to those waits for the kernel.
///
/// Expects: a body whose argument block has been bound.
bool may_poll_host(llvm::Function& body, const kernel_interface& interface);

/// Whether a thread may be waiting for another one, for all that its instructions tell.
bool may_wait(const llvm::Function& body);

} // namespace hcamp::compiler
