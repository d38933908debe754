/// \file
/// Decides where the attribute for a restriction specifier goes.
#pragma once

#include "syntax/tokens.h"

#include <optional>

namespace hcamp::compiler {

struct placement {
  std::size_t before;            ///< The token in front of which the attribute goes.
  bool needs_parameters = false; ///< It is a lambda without `()`.
};

/// The specifier stood in front of token `gap`; no specifier is left in `tokens`. Gives nothing
/// if it did not belong to a function, as on a variable or a pointer to a function.
std::optional<placement> place_restriction(const token_list& tokens, std::size_t gap);

} // namespace hcamp::compiler
