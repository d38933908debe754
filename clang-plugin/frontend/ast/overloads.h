/// \file
/// Completes Clang's overloading by restriction for code that has no restriction of its own.
///
/// Clang binds such code to the host's overload. Both overloads mangle alike, so in a kernel the
/// amp one can take the other's place.
#pragma once

#include "frontend/ast/launch_site.h"

namespace clang {
class Sema;
} // namespace clang

namespace hcamp::compiler {

using function_set = llvm::DenseSet<const clang::FunctionDecl*>;

/// The restrict(amp) function with the signature of this host function, or null.
clang::FunctionDecl* amp_overload_of(clang::FunctionDecl& function, clang::Sema& sema);

/// Instantiates the amp overload of each host function that a kernel or an offer reaches, and gives
/// the canonical declarations of the host functions that are replaced so.
function_set substitute_amp_overloads(clang::Sema& sema, llvm::ArrayRef<launch_site> kernels,
                                      llvm::ArrayRef<clang::FunctionDecl*> offers);

} // namespace hcamp::compiler
