#include "frontend/syntax/scopes.h"

namespace hcamp::compiler {
namespace {

/// Reads the head before the brace backwards.
scope_kind scope_opened_by(const token_list& tokens, std::size_t brace) {
  namespace tok = clang::tok;
  if (brace > 0 && tokens[brace - 1].is(tok::string_literal))
    return scope_kind::in_namespace;
  int angles = 0;
  for (std::size_t at = brace; at-- > 0;) {
    const clang::Token& token = tokens[at];
    if (token.isOneOf(tok::semi, tok::r_brace) || is_opener(token))
      break;
    angles += int{token.is(tok::greater)} + 2 * int{token.is(tok::greatergreater)} -
              int{token.is(tok::less)};
    if (is_closer(token))
      at = opener_of(tokens, at);
    if (angles != 0)
      continue;
    if (token.is(tok::kw_namespace))
      return scope_kind::in_namespace;
    if (token.isOneOf(tok::kw_class, tok::kw_struct, tok::kw_union, tok::kw_enum,
                      tok::kw___interface))
      return scope_kind::in_class;
    if (token.is(tok::equal) || (token.is(tok::r_paren) && at > 0 &&
                                 !tokens[at - 1].isOneOf(tok::kw___attribute, tok::kw___declspec,
                                                         tok::kw_alignas, tok::kw_decltype)))
      break;
  }
  return scope_kind::other;
}

} // namespace

std::vector<scope_kind> scopes_of(const token_list& tokens) {
  std::vector<scope_kind> scopes;
  std::vector<scope_kind> open = {scope_kind::in_namespace};
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (is_closer(tokens[at]) && open.size() > 1)
      open.pop_back();
    scopes.push_back(open.back());
    if (is_opener(tokens[at]))
      open.push_back(tokens[at].is(clang::tok::l_brace) ? scope_opened_by(tokens, at)
                                                        : scope_kind::other);
  }
  return scopes;
}

} // namespace hcamp::compiler
