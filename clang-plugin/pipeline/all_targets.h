/// \file
/// Hands a file's lowered kernels to its targets, several at once where cores are free. The images
/// are the same however many that is.
#pragma once

#include "ir/effort.h"
#include "targets/target.h"

namespace hcamp::compiler {

/// The CPU's target comes first. `efforts` has the one that each kernel's size allows.
std::vector<compiled_kernel> compile_for_all(llvm::ArrayRef<std::unique_ptr<target>> targets,
                                             llvm::ArrayRef<lowered_kernel> kernels,
                                             llvm::ArrayRef<effort> efforts);

} // namespace hcamp::compiler
