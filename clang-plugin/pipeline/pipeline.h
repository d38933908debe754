/// \file
/// From the kernel pass's IR to an image of each kernel for each target.
#pragma once

#include "ir/kernel.h"
#include "ir/options.h"

namespace hcamp::compiler {

std::vector<compiled_kernel> compile_kernels(std::unique_ptr<llvm::Module> module,
                                             std::vector<kernel_interface> interfaces,
                                             const options& settings, const host_settings& host);

} // namespace hcamp::compiler
