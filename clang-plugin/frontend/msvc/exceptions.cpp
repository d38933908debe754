#include "frontend/msvc/rewrites.h"

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

/// Where the name at `at` starts, with its `std::` or `::std::`. Gives `at` for a bare name.
std::size_t start_of_std_name(const token_list& tokens, std::size_t at) {
  if (tokens[at - 1].isNot(tok::coloncolon) || !is_name(tokens[at - 2], "std"))
    return at;
  return at - (tokens[at - 3].is(tok::coloncolon) ? 3 : 2);
}

bool declares_next_name(const clang::Token& token) {
  return token.isOneOf(tok::identifier, tok::amp, tok::star, tok::greater, tok::kw_class,
                       tok::kw_struct, tok::kw_auto, tok::kw_bool, tok::kw_int, tok::kw_void);
}

/// The uses of `exception` that can only mean the standard class.
std::vector<std::size_t> find_exceptions(const token_editor& file) {
  const token_list& tokens = file.tokens;
  std::vector<std::size_t> uses;
  bool has_own = false;
  for (const std::size_t at : file.users) {
    if (!is_name(tokens[at], "exception"))
      continue;
    has_own |= declares_next_name(tokens[at - 1]);
    if (start_of_std_name(tokens, at) != at ||
        !tokens[at - 1].isOneOf(tok::coloncolon, tok::period, tok::arrow))
      uses.push_back(at);
  }
  if (has_own)
    std::erase_if(uses, [&](std::size_t at) { return start_of_std_name(tokens, at) == at; });
  return uses;
}

bool is_base_class(const token_list& tokens, std::size_t at) {
  const clang::Token& before = tokens[start_of_std_name(tokens, at) - 1];
  return tokens[at + 1].isOneOf(tok::l_brace, tok::comma) &&
         before.isOneOf(tok::kw_public, tok::kw_protected, tok::kw_private, tok::kw_virtual,
                        tok::colon);
}

} // namespace

void rewrite_exceptions(token_editor& file) {
  const token_list& tokens = file.tokens;
  const std::vector<std::size_t> uses = find_exceptions(file);
  const bool is_derived_from =
      llvm::any_of(uses, [&](std::size_t at) { return is_base_class(tokens, at); });
  for (const std::size_t at : uses) {
    std::size_t start = start_of_std_name(tokens, at);
    start -= int{tokens[start - 1].is(tok::kw_const)};
    const clang::Token& next = tokens[at + 1];
    const bool names_variable = next.is(tok::identifier);
    if (tokens[start - 2].is(tok::kw_catch)) {
      // A copy would lose the text.
      if (names_variable)
        file.insert(at + 1, "&");
    } else if (is_base_class(tokens, at) || next.isOneOf(tok::l_paren, tok::l_brace) ||
               (names_variable && tokens[at + 2].isOneOf(tok::l_paren, tok::l_brace, tok::equal))) {
      file.rename(at, "__hcamp_exception");
    } else if (is_derived_from && next.is(tok::coloncolon)) {
      file.rename(at, "__hcamp_exception");
      if (is_name(tokens[at + 2], "exception"))
        file.rename(at + 2, "__hcamp_exception");
    }
    // `using std::exception;` must bring in both.
    if (tokens[start - 1].is(tok::kw_using) && next.is(tok::semi))
      file.insert(at + 1, "; using std::__hcamp_exception");
  }
}

} // namespace hcamp::compiler::msvc
