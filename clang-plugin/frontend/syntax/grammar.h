/// \file
/// Refuses a `restrict(...)` that belongs to no function and, in C++ AMP, one that stands where the
/// grammar has none (specification 2.1). Attributes such as `[[hc]]` may stand anywhere.
#pragma once

#include "frontend/syntax/specifiers.h"
#include "ir/options.h"

namespace hcamp::compiler {

void check_grammar(const marked_tokens& file, clang::Preprocessor& preprocessor,
                   const options& settings);

} // namespace hcamp::compiler
