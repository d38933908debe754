/// \file
/// A swizzle is a property, and reading it gives a copy. So that a write to a part of one reaches
/// the vector, the two become one: `v.zx.x` is `v.z`, and `v.zyx.set_xy(w)` is `v.set_zy(w)`.
///
/// Tokens have no types, so a name that another class declares too is left alone. The headers
/// refuse each write that would then go to the copy.
#pragma once

#include "frontend/syntax/tokens.h"

namespace hcamp::compiler {

void join_nested_swizzles(token_list& tokens, clang::Preprocessor& preprocessor);

} // namespace hcamp::compiler
