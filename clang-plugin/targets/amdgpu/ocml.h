/// \file
/// Math on AMD GPUs: the hardware's approximate instructions for fast_math, and otherwise OCML,
/// the math part of ROCm's device libraries.
#pragma once

#include "ir/kernel.h"
#include "targets/amdgpu/processor.h"

namespace hcamp::compiler::amdgpu {

/// Expects: a module with AMD's data layout. Ensures: no call of the C math library remains.
void call_ocml(llvm::Function& body);

/// Adds the functions that the module calls, to be inlined. Ends the compilation if the library
/// cannot be read.
void link_ocml(llvm::Module& module, const processor& gpu, llvm::StringRef path);

} // namespace hcamp::compiler::amdgpu
