/// \file
/// The target of --check-kernels. Each kernel gets one image, which checks it as it runs.
///
/// Expects: unoptimised IR with full debug information, in which thread stops are named.
#pragma once

#include "ir/options.h"
#include "targets/target.h"

namespace hcamp::compiler::checker {

/// Works on a copy of `source`, since an optimiser would drop the very accesses that are wrong.
/// From the lowered kernels it takes which data travels and which order holds.
std::unique_ptr<target> make_target(const llvm::Module& source,
                                    llvm::ArrayRef<kernel_interface> kernels,
                                    const options& settings);

} // namespace hcamp::compiler::checker
