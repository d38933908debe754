/// \file
/// The headers compute each sample of a texture, and pass the result through a mark that says what
/// it is a sample of. Only a target with a texture unit gets to see the marks.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler {

void drop_sample_marks(llvm::Module& module);

/// Drops the marks, and gives a copy that keeps them. That has no body if there were none.
kernel_module set_sample_marks_aside(kernel_module& kernel);

} // namespace hcamp::compiler
