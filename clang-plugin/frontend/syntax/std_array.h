/// \file
/// Our headers need standard ones that declare `std::array`. A program that opens both `std` and a
/// dialect's namespace, and has not included <array>, means the dialect's `array`.
#pragma once

#include "frontend/syntax/tokens.h"

namespace hcamp::compiler {

/// Puts the dialect's namespace in front of each such use.
void prefer_dialect_array(token_list& tokens, clang::Preprocessor& preprocessor);

} // namespace hcamp::compiler
