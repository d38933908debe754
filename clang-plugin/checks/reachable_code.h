/// \file
/// Checks that all that a kernel reaches can run on an accelerator.
///
/// It walks unoptimised IR, so it sees implicit calls too, and nothing is left for the linker to
/// find. The error points at the user's innermost line, and notes climb from there to the kernel.
#pragma once

#include "launch_site.h"
#include "options.h"

namespace clang {
class CodeGenerator;
} // namespace clang

namespace hcamp::compiler {

/// The module must have line tables.
void check_reachable_code(llvm::ArrayRef<launch_site> kernels, clang::CodeGenerator& generator,
                          const options& settings);

} // namespace hcamp::compiler
