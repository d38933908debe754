/// \file
/// The plugin's part of `--msvc-compat`.
///
/// The flag makes each file start with msvc/detail/prelude.h, whose `#pragma hcamp msvc_compat`
/// turns the mode on. A pragma, unlike a plugin's action, also works under `-E` and `-M`.
#pragma once

#include "frontend/syntax/tokens.h"

namespace hcamp::compiler {

bool is_msvc_compatible(const clang::Preprocessor& preprocessor);

/// Does what the pragma did, for a file whose precompiled header holds the prelude.
void resume_visual_cpp(clang::Preprocessor& preprocessor);

/// Rewrites what only Visual C++ accepts. Does nothing unless the mode is on.
void rewrite_visual_cpp(token_list& tokens, clang::Preprocessor& preprocessor);

} // namespace hcamp::compiler
