/// \file
/// hc has both a namespace `short_vector` and, inside it, a template of that name. Programs open
/// both namespaces and write `short_vector<T, N>`, where the original compiler saw only the
/// template.
#pragma once

#include "frontend/syntax/tokens.h"

namespace hcamp::compiler {

/// Gives such uses the name of an alias that hc_short_vector.hpp declares.
inline void rename_short_vector(token_list& tokens, clang::Preprocessor& preprocessor) {
  namespace tok = clang::tok;
  bool is_open = false;
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    if (!is_name(tokens[at], "short_vector"))
      continue;
    const bool is_qualified = tokens[at - 1].is(tok::coloncolon);
    is_open |=
        tokens[at + 1].is(tok::semi) && (is_qualified || tokens[at - 1].is(tok::kw_namespace));
    if (is_open && tokens[at + 1].is(tok::less) && !is_qualified &&
        !preprocessor.getSourceManager().isInSystemHeader(tokens[at].getLocation()))
      tokens[at].setIdentifierInfo(preprocessor.getIdentifierInfo("__hcamp_short_vector"));
  }
}

} // namespace hcamp::compiler
