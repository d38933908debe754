/// \file
/// The pipeline of --check-kernels. Each kernel gets one image, which checks it as it runs.
///
/// Expects: unoptimised IR with full debug information, in which thread stops are named.
#pragma once

#include "lowering/kernel.h"
#include "options.h"

namespace hcamp::compiler::checker {

std::vector<compiled_kernel> compile_kernels(llvm::Module& module,
                                             std::vector<kernel_interface> interfaces,
                                             const options& settings);

/// For an unchecked kernel, which may call functions of a checked file.
void drop_debug_variables(llvm::Module& module);

} // namespace hcamp::compiler::checker
