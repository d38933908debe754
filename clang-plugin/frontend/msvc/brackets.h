/// \file
/// Reads lists in brackets, template brackets among them.
#pragma once

#include "frontend/syntax/tokens.h"

namespace hcamp::compiler::msvc {

/// The token after the `>` that closes the `<` at `at`, or 0 if these are no template brackets.
/// Where they are sure to be, `is_certain` lets them hold `&&` and `||`, and end in half a `>>`.
inline std::size_t end_of_angles(const token_list& tokens, std::size_t at,
                                 bool is_certain = false) {
  namespace tok = clang::tok;
  for (int depth = 0; at + 1 < tokens.size(); ++at) {
    const clang::Token& token = tokens[at];
    if (token.isOneOf(tok::semi, tok::l_brace) || is_closer(token) ||
        (!is_certain && token.isOneOf(tok::ampamp, tok::pipepipe)))
      break;
    depth += int{token.is(tok::less)} - int{token.is(tok::greater)} -
             2 * int{token.is(tok::greatergreater)};
    if (depth <= 0)
      return depth == 0 || is_certain ? at + 1 : 0;
    if (is_opener(token))
      at = closer_of(tokens, at);
  }
  return 0;
}

/// The token after a name and its template arguments, if it has any.
inline std::size_t end_of_name(const token_list& tokens, std::size_t name) {
  return tokens[name + 1].is(clang::tok::less)
             ? std::max(end_of_angles(tokens, name + 1, /*is_certain=*/true), name + 1)
             : name + 1;
}

/// One argument or parameter.
struct list_item {
  std::size_t begin;
  std::size_t end;
  std::vector<std::size_t> parts; ///< Its tokens, with each group in brackets as its opener alone.
};

/// The items after `opener` and before `closer`.
inline std::vector<list_item> items_in(const token_list& tokens, std::size_t opener,
                                       std::size_t closer) {
  namespace tok = clang::tok;
  std::vector<list_item> items = {{opener + 1, closer, {}}};
  for (std::size_t at = opener + 1; at < closer; ++at) {
    if (tokens[at].is(tok::comma)) {
      items.back().end = at;
      items.push_back({at + 1, closer, {}});
      continue;
    }
    items.back().parts.push_back(at);
    if (is_opener(tokens[at]))
      at = closer_of(tokens, at);
    else if (tokens[at].is(tok::less))
      at = std::max(end_of_angles(tokens, at, tokens[opener].isOneOf(tok::less, tok::colon)),
                    at + 1) -
           1;
  }
  return items;
}

/// The opener may be the `<` of a template.
inline std::vector<list_item> items_in(const token_list& tokens, std::size_t opener) {
  return items_in(tokens, opener,
                  tokens[opener].is(clang::tok::less) ? end_of_name(tokens, opener - 1) - 1
                                                      : closer_of(tokens, opener));
}

/// The `=` before a parameter's default, or else its end.
inline std::size_t start_of_default(const token_list& tokens, const list_item& parameter) {
  const auto equal = llvm::find_if(
      parameter.parts, [&](std::size_t at) { return tokens[at].is(clang::tok::equal); });
  return equal != parameter.parts.end() ? *equal : parameter.end;
}

} // namespace hcamp::compiler::msvc
