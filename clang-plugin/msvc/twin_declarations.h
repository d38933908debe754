/// \file
/// Once `long` is `int`, the overloads and specialisations for the two collide. Where they say the
/// same, one serves for both.
#pragma once

#include "syntax/tokens.h"

#include <llvm/ADT/DenseSet.h>

namespace hcamp::compiler::msvc {

/// Drops each function or template that repeats an earlier one of its class or namespace, if one of
/// the two holds a token whose place is in `narrowed`.
void drop_twin_declarations(token_list& tokens,
                            const llvm::DenseSet<clang::SourceLocation>& narrowed,
                            const clang::Preprocessor& preprocessor);

} // namespace hcamp::compiler::msvc
