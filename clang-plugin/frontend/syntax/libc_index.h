/// \file
/// Ends the clash between `index<N>` and the C library's function `index`.
#pragma once

#include "frontend/syntax/tokens.h"

namespace hcamp::compiler {

/// If the file brings a dialect's `index` into scope, renames the C library's declarations and
/// turns the user's calls of that function into calls of the builtin.
void hide_libc_index(token_list& tokens, clang::Preprocessor& preprocessor);

} // namespace hcamp::compiler
