/// \file
/// Makes the machine code of the CPU's images ahead of Clang's back end, which would take them one
/// after another. That is half of the work for a file with many kernels.
#pragma once

#include "ir/kernel.h"

#include <llvm/Target/TargetMachine.h>

namespace hcamp::compiler {

/// Expects: images with no debug information and no instrumentation, for an object file.
/// Ensures: each image's module is assembly alone, whose one name of interest is the entry's.
void make_machine_code(llvm::MutableArrayRef<compiled_kernel> kernels, llvm::CodeGenOptLevel level,
                       llvm::FPOpFusion::FPOpFusionMode fusion);

} // namespace hcamp::compiler
