/// \file
/// Shows the rewrites of a file's tokens what its precompiled header has declared.
///
/// The header keeps the tokens of the user's own code, and the few names of system headers that a
/// rewrite looks for. These stand before the file's tokens while it is rewritten. With
/// `--msvc-compat`, a file with templates of its own gets all of the header's tokens, which is
/// slower: the rewrites of a template look into the library's.
#pragma once

#include "frontend/syntax/tokens.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace clang {
class Sema;
} // namespace clang

namespace hcamp::compiler::precompiled {

/// Takes the header's tokens before any rewrite.
void keep_tokens(const token_list& tokens, clang::Preprocessor& preprocessor);

/// Calls `rewrite` while the tokens start with the header's. If that renames a function of a
/// system header, the precompiled declaration is hidden.
void with_header_tokens(token_list& tokens, clang::Sema& sema, llvm::function_ref<void()> rewrite);

} // namespace hcamp::compiler::precompiled
