/// \file
/// Decides where the attribute for a restriction specifier goes. In both functions the specifier
/// stood in front of token `gap`, and none is left in `tokens`.
#pragma once

#include "frontend/syntax/tokens.h"

namespace hcamp::compiler {

enum class restriction_target { function, function_type, pointer, nothing };

struct placement {
  std::size_t before = 0; ///< For a function: the token in front of which the attribute goes.
  restriction_target target = restriction_target::function;
  bool needs_parameters = false; ///< It is a lambda without `()`.
};

placement place_restriction(const token_list& tokens, std::size_t gap);

/// Steps back over whatever may follow a parameter list, to the token after its `)`.
std::size_t end_of_parameters(const token_list& tokens, std::size_t gap);

} // namespace hcamp::compiler
