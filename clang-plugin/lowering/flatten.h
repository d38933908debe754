/// \file
/// Gives each kernel a module of its own, with all of its callees inlined.
///
/// Expects: no recursion and no indirect call, which the checks have refused.
/// Ensures: locals are in registers where they can be, and barriers stay convergent. Loop
/// counters keep their width, because the shape analysis reads their overflow flags. Partial
/// redundancies stay, because a phi in their place would hide a value's shape.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler {

/// Drops all that the named functions do not reach, and makes the rest private to the module.
void keep_only(llvm::Module& module, llvm::ArrayRef<std::string> roots);

std::vector<kernel_module>
flatten_kernels(llvm::Module& module, llvm::ArrayRef<kernel_interface> kernels, bool optimises);

/// Tidies a flat kernel, within the same limits.
void simplify(kernel_module& kernel, bool optimises);

} // namespace hcamp::compiler
