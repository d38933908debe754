/// \file
/// Checks that all that a kernel reaches can run on an accelerator.
///
/// It walks unoptimised IR, so it sees implicit calls too. Only calls to other files are left for
/// the link. The error points at the user's innermost line, and notes climb from there to the
/// kernel.
#pragma once

#include "frontend/ast/launch_site.h"
#include "frontend/linkage/host_variables.h"
#include "ir/options.h"

namespace clang {
class CodeGenerator;
} // namespace clang

namespace hcamp::compiler {

/// The module must have line tables. Marks the functions that other files should define, and the
/// offered ones that no kernel may call. Gives the host's variables that the rest use.
linking::variable_uses check_reachable_code(llvm::ArrayRef<launch_site> kernels,
                                            llvm::ArrayRef<llvm::Function*> offers,
                                            clang::CodeGenerator& generator,
                                            clang::ASTContext& context, const options& settings);

} // namespace hcamp::compiler
