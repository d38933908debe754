#include "frontend/msvc/rewrites.h"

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

void add_template_keywords(token_editor& file) {
  const token_list& tokens = file.tokens;
  const llvm::DenseSet<const clang::IdentifierInfo*> templates = function_templates(tokens);
  for (const std::size_t at : file.users) {
    if (!tokens[at - 1].isOneOf(tok::period, tok::arrow) || tokens[at].isNot(tok::identifier) ||
        tokens[at + 1].isNot(tok::less) || !templates.contains(tokens[at].getIdentifierInfo()))
      continue;
    if (const std::size_t end = end_of_angles(tokens, at + 1);
        end != 0 && tokens[end].is(tok::l_paren))
      file.insert(at, "template");
  }
}

/// `A<T>::b c` can only declare `c`, so `typename` is right whether or not `A<T>` is dependent.
void add_typename(token_editor& file, std::size_t first) {
  const token_list& tokens = file.tokens;
  const clang::Token& before = tokens[first - 1];
  const bool starts_statement =
      before.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::kw_const) ||
      tokens[first - 2].is(tok::kw_for);
  if (!starts_statement && !before.isOneOf(tok::l_paren, tok::comma, tok::kw_typedef))
    return;
  std::size_t last = first;
  while (tokens[last].is(tok::identifier)) {
    const std::size_t next =
        tokens[last + 1].is(tok::less) ? end_of_angles(tokens, last + 1) : last + 1;
    if (next == 0 || tokens[next].isNot(tok::coloncolon))
      break;
    last = next + 1;
  }
  if (last == first || tokens[last].isNot(tok::identifier) || last + 3 >= tokens.size())
    return;
  const bool declares_reference =
      starts_statement && tokens[last + 1].isOneOf(tok::amp, tok::star) &&
      tokens[last + 2].is(tok::identifier) && tokens[last + 3].isOneOf(tok::equal, tok::colon);
  if (tokens[last + 1].is(tok::identifier) || declares_reference)
    file.insert(first, "typename");
}

void rewrite_for_each(token_editor& file, std::size_t each) {
  token_list& tokens = file.tokens;
  const std::size_t end = closer_of(tokens, each + 1);
  for (std::size_t at = each + 4; at < end; ++at)
    if (is_name(tokens[at], "in")) {
      tokens[at] = make_token(tok::colon, tokens[at].getLocation());
      return file.remove(each);
    }
}

bool is_integer_word(const clang::Token& token) {
  return token.isOneOf(tok::kw_unsigned, tok::kw_signed, tok::kw_char, tok::kw_short, tok::kw_int,
                       tok::kw_long, tok::kw___int64);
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

void rewrite_statements(token_editor& file) {
  add_template_keywords(file);
  const token_list& tokens = file.tokens;
  for (const std::size_t at : file.users) {
    if (tokens[at - 1].is(tok::kw_for) && is_name(tokens[at], "each") &&
        tokens[at + 1].is(tok::l_paren))
      rewrite_for_each(file, at);
    else if (is_integer_word(tokens[at]))
      rewrite_cast(file, at);
    else if (tokens[at].is(tok::identifier))
      add_typename(file, at);
  }
}

} // namespace hcamp::compiler::msvc
