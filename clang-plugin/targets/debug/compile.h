/// \file
/// The CPU's target for debuggers, sanitizers and coverage. Its code does what the source says, in
/// that order and one thread at a time, and waits at a barrier by calling the runtime.
///
/// Expects: unoptimised IR with line tables, in which thread stops are named.
#pragma once

#include "ir/options.h"
#include "targets/target.h"

namespace hcamp::compiler::debug {

/// Works on a copy of `source`, as the checker does, and sets each kernel's `for_cpu`.
std::unique_ptr<target> make_target(const llvm::Module& source,
                                    llvm::ArrayRef<kernel_interface> kernels,
                                    const options& settings, const host_settings& host);

} // namespace hcamp::compiler::debug
