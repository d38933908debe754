/// \file
/// Tells from tokens alone which of them declare the members of a class or a namespace.
#pragma once

#include "frontend/syntax/tokens.h"

namespace hcamp::compiler {

enum class scope_kind : std::uint8_t { in_namespace, in_class, other };

/// For each token, what the innermost bracket around it holds.
std::vector<scope_kind> scopes_of(const token_list& tokens);

} // namespace hcamp::compiler
