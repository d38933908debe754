#include "frontend/msvc/rewrites.h"
#include "frontend/syntax/scopes.h"

#include <llvm/ADT/DenseSet.h>

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

/// The names before a parenthesis in the head of a template.
llvm::DenseSet<const clang::IdentifierInfo*> function_templates(const token_list& tokens) {
  llvm::DenseSet<const clang::IdentifierInfo*> names;
  bool is_in_head = false;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (tokens[at].isOneOf(tok::kw_template, tok::semi, tok::l_brace))
      is_in_head = tokens[at].is(tok::kw_template);
    else if (is_in_head && tokens[at].is(tok::identifier) && tokens[at + 1].is(tok::l_paren))
      names.insert(tokens[at].getIdentifierInfo());
  }
  return names;
}

void add_template_keywords(token_editor& file, const outline& declared) {
  const token_list& tokens = file.tokens;
  const std::vector<scope_kind> scopes = scopes_of(tokens);
  const llvm::DenseSet<const clang::IdentifierInfo*> templates = function_templates(tokens);
  for (const std::size_t at : file.users) {
    // Outside a function's body, `A<T>::f<int>(` may start a specialisation.
    const bool follows_class =
        tokens[at - 1].is(tok::coloncolon) && scopes[at] == scope_kind::other &&
        tokens[at - 2].isOneOf(tok::identifier, tok::greater, tok::greatergreater) &&
        declared.declarations_of(at - 2).empty();
    if (!(follows_class || tokens[at - 1].isOneOf(tok::period, tok::arrow)) ||
        tokens[at].isNot(tok::identifier) || tokens[at + 1].isNot(tok::less) ||
        !templates.contains(tokens[at].getIdentifierInfo()))
      continue;
    if (const std::size_t end = end_of_angles(tokens, at + 1);
        end != 0 && tokens[end].is(tok::l_paren))
      file.insert(at, "template");
  }
}

void rewrite_for_each(token_editor& file, std::size_t each) {
  token_list& tokens = file.tokens;
  const std::size_t end = closer_of(tokens, each + 1);
  for (std::size_t at = each + 4; at < end; ++at)
    if (is_name(tokens[at], "in")) {
      tokens[at] = make_token(tok::colon, tokens[at].getLocation());
      return file.remove(each, each + 1);
    }
}

/// `unsigned int(x)` becomes `((unsigned int)(x))`.
void rewrite_cast(token_editor& file, std::size_t first) {
  const token_list& tokens = file.tokens;
  std::size_t opener = first;
  while (is_integer_word(tokens[opener]))
    ++opener;
  // Where a type could stand too, this would be a function type or a declaration.
  const clang::Token& before = tokens[first - 1];
  const bool expects_value =
      before.is(tok::kw_return) ||
      (tok::getPunctuatorSpelling(before.getKind()) != nullptr && !is_closer(before) &&
       !before.isOneOf(tok::less, tok::greater, tok::semi, tok::l_brace, tok::colon));
  if (opener - first < 2 || tokens[opener].isNot(tok::l_paren) || !expects_value)
    return;
  const clang::Token& inner = tokens[opener + 1];
  const std::size_t closer = closer_of(tokens, opener);
  if (inner.isOneOf(tok::r_paren, tok::kw_void, tok::kw_const) || is_integer_word(inner) ||
      closer + 1 == tokens.size() || is_opener(tokens[closer + 1]) ||
      (before.is(tok::equal) && tokens[first - 3].is(tok::kw_using)))
    return;
  file.insert(first, "((");
  file.insert(opener, ")");
  file.insert(closer + 1, ")");
}

} // namespace

void rewrite_statements(token_editor& file, const outline& declared) {
  add_template_keywords(file, declared);
  const token_list& tokens = file.tokens;
  for (const std::size_t at : file.users) {
    if (tokens[at - 1].is(tok::kw_for) && is_name(tokens[at], "each") &&
        tokens[at + 1].is(tok::l_paren))
      rewrite_for_each(file, at);
    else if (is_integer_word(tokens[at]))
      rewrite_cast(file, at);
  }
}

} // namespace hcamp::compiler::msvc
