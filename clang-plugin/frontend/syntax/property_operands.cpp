#include "frontend/syntax/property_operands.h"

#include <llvm/Support/Regex.h>

#include <map>

namespace hcamp::compiler {
namespace {

namespace tok = clang::tok;

constexpr const char* properties_of_class_type =
    "^((tile_)?extent|((associated|source)_)?accelerator(_view)?|default_view|description|"
    "device_path|border_color|[xyzw]{2,4}|[rgba]{2,4})$";

bool is_value_operator(const clang::Token& token) {
  return token.isOneOf(tok::equalequal, tok::exclaimequal, tok::plus, tok::minus, tok::star,
                       tok::slash, tok::percent, tok::pipe, tok::caret, tok::tilde);
}

/// Where an expression such as `a::b(c)[d]->member` starts, or 0 if it has another form.
std::size_t start_of_access(const token_list& tokens, std::size_t member) {
  std::size_t at = member;
  while (at > 2 && tokens[at - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon)) {
    at -= 2;
    while (at > 1 && tokens[at].isOneOf(tok::r_paren, tok::r_square))
      at = std::max<std::size_t>(opener_of(tokens, at), 1) - 1;
    if (!tokens[at].isOneOf(tok::identifier, tok::kw_this))
      return 0;
  }
  return tokens[at - 1].isOneOf(tok::kw_template, tok::plusplus, tok::minusminus, tok::amp) ? 0
                                                                                            : at;
}

} // namespace

void read_property_operands(token_list& tokens, clang::Preprocessor& preprocessor) {
  const llvm::Regex is_property(properties_of_class_type);
  std::multimap<std::size_t, tok::TokenKind> additions; // By the token that they go before.
  for (std::size_t at = 3; at + 1 < tokens.size(); ++at) {
    const clang::Token& next = tokens[at + 1];
    if (tokens[at].isNot(tok::identifier) || !tokens[at - 1].isOneOf(tok::period, tok::arrow) ||
        !(is_value_operator(next) || is_closer(next) || next.isOneOf(tok::semi, tok::comma)) ||
        preprocessor.getSourceManager().isInSystemHeader(tokens[at].getLocation()) ||
        !is_property.match(tokens[at].getIdentifierInfo()->getName()))
      continue;
    const std::size_t start = start_of_access(tokens, at);
    if (start == 0 || !(is_value_operator(next) || is_value_operator(tokens[start - 1])))
      continue;
    for (const tok::TokenKind kind :
         {tok::l_paren, tok::l_paren, tok::kw_void, tok::r_paren, tok::kw_true, tok::comma})
      additions.emplace(start, kind);
    additions.emplace(at + 1, tok::r_paren);
  }
  if (additions.empty())
    return;
  token_list result;
  auto copied = tokens.begin();
  for (const auto& [at, kind] : additions) {
    result.insert(result.end(), std::exchange(copied, tokens.begin() + at), tokens.begin() + at);
    const char* const keyword = tok::getKeywordSpelling(kind);
    const clang::SourceLocation place = tokens[at].getLocation();
    result.push_back(keyword != nullptr ? make_name(preprocessor, keyword, place)
                                        : make_token(kind, place));
  }
  result.insert(result.end(), copied, tokens.end());
  tokens = std::move(result);
}

} // namespace hcamp::compiler
