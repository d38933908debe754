/// \file
/// From the kernel pass's IR to an image of each kernel for each target.
#pragma once

#include "lowering/kernel.h"
#include "options.h"

namespace hcamp::compiler {

/// What the user asked of Clang for the host code.
struct host_settings {
  std::string processor;
  std::string features;
  bool keeps_lines = false;
};

std::vector<compiled_kernel> compile_kernels(std::unique_ptr<llvm::Module> module,
                                             std::vector<kernel_interface> interfaces,
                                             const options& settings, const host_settings& host);

} // namespace hcamp::compiler
