/// \file
/// Rewrites `restrict(...)`, `[[hc]]`, `[[cpu]]`, their GNU spellings and `tile_static` into
/// attributes that Clang's parser takes, each moved to where that parser expects it.
#pragma once

#include "frontend/syntax/tokens.h"
#include "ir/options.h"

namespace hcamp::compiler {

/// Gives whether there was anything to rewrite.
bool rewrite_restrictions(token_list& tokens, clang::Preprocessor& preprocessor,
                          const options& settings);

} // namespace hcamp::compiler
