/// \file
/// The token rewrites of `--msvc-compat`. Each leaves system headers as they are.
#pragma once

#include "frontend/syntax/tokens.h"

#include <map>

namespace hcamp::compiler::msvc {

/// Tokens are changed in place. Insertions wait until the end, so that positions stay valid.
class token_editor {
public:
  token_editor(token_list& list, clang::Preprocessor& preprocessor);

  /// Puts the tokens of `code` before the one at `at`.
  void insert(std::size_t at, llvm::StringRef code);
  void rename(std::size_t at, llvm::StringRef name);
  void remove(std::size_t at);
  void apply_insertions();

  token_list& tokens;
  clang::Preprocessor& preprocessor;
  /// The positions outside system headers. Each has two tokens before it and one after.
  std::vector<std::size_t> users;

private:
  std::map<std::size_t, token_list> insertions_;
};

/// The token after the `>` that closes the `<` at `at`, or 0 if these are no template brackets.
inline std::size_t end_of_angles(const token_list& tokens, std::size_t at) {
  namespace tok = clang::tok;
  for (int depth = 0; at + 1 < tokens.size(); ++at) {
    const clang::Token& token = tokens[at];
    if (token.isOneOf(tok::semi, tok::l_brace, tok::ampamp, tok::pipepipe) || is_closer(token))
      break;
    depth += int{token.is(tok::less)} - int{token.is(tok::greater)} -
             2 * int{token.is(tok::greatergreater)};
    if (depth <= 0)
      return depth == 0 ? at + 1 : 0;
    if (is_opener(token))
      at = closer_of(tokens, at);
  }
  return 0;
}

/// One argument or parameter.
struct list_item {
  std::size_t begin;
  std::size_t end;
  std::vector<std::size_t> parts; ///< Its tokens, with each group in brackets as its opener alone.
};

inline std::vector<list_item> items_in(const token_list& tokens, std::size_t opener) {
  namespace tok = clang::tok;
  const std::size_t closer = closer_of(tokens, opener);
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
      at = std::max(end_of_angles(tokens, at), at + 1) - 1;
  }
  return items;
}

/// Whether the name follows an object, or a class or a namespace other than `std`.
inline bool is_member(const token_list& tokens, std::size_t name) {
  namespace tok = clang::tok;
  if (tokens[name - 1].isNot(tok::coloncolon))
    return tokens[name - 1].isOneOf(tok::period, tok::arrow);
  // `limit > ::rand()` is far likelier than a library's template with such a static function.
  if (tokens[name - 2].isOneOf(tok::greater, tok::greatergreater))
    return tokens[name + 1].isNot(tok::l_paren);
  return tokens[name - 2].is(tok::identifier) && !is_name(tokens[name - 2], "std");
}

/// `void main` and `wmain` get another name, and a `main` that calls them.
void rewrite_entry_point(token_editor& file);

/// `std::exception` takes a text, and keeps it when it is caught by value.
void rewrite_exceptions(token_editor& file);

/// Calls of `system` go to the prelude's, and the macros `min` and `max` are undone where they
/// would break the code. `accelerator::get_all` lists the host last.
void rewrite_library_calls(token_editor& file);

/// Puts `__msvc_` before each name that the prelude declares so, such as `rand` and `va_list`.
void rewrite_library_names(token_editor& file);

/// In C, where `va_list` cannot be a class: a function works on its own copy of a list that it is
/// given, and `=` copies one.
void rewrite_c_argument_lists(token_editor& file);

/// Adds a missing `template` or `typename`, and reads `for each (T x in xs)` and `unsigned int(x)`.
void rewrite_statements(token_editor& file);

/// Lets a temporary bind to a named function's `T&` parameter, and to a local `T&` or `auto&`.
void rewrite_temporaries(token_editor& file);

} // namespace hcamp::compiler::msvc
