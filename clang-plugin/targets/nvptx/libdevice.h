/// \file
/// Gives a kernel's math calls their code: the GPU's own instructions for fast_math, and
/// NVIDIA's libdevice for the rest. Without a toolkit, runtime/math/gpu stands in for libdevice.
#pragma once

#include "ir/kernel.h"

#include <llvm/Support/Error.h>

namespace hcamp::compiler::nvptx {

/// Before the kernel's versions part, lest the optimiser work out a call in one of them alone.
void choose_math_functions(llvm::Function& body);

/// Fails, with the remedy, if the kernel needs libdevice and `path` is neither empty nor gives it.
llvm::Error link_math(kernel_module& kernel, llvm::StringRef path);

} // namespace hcamp::compiler::nvptx
