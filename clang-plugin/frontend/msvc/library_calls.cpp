#include "frontend/msvc/rewrites.h"

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

void undo_min_and_max(token_editor& file) {
  token_list& tokens = file.tokens;
  const clang::SourceManager& sources = file.preprocessor.getSourceManager();
  for (std::size_t at = 2; at + 2 < tokens.size(); ++at) {
    const bool is_min = is_name(tokens[at], "__hcamp_min");
    // windows.h declares the functions with their names in parentheses.
    if ((!is_min && !is_name(tokens[at], "__hcamp_max")) || tokens[at + 1].isNot(tok::l_paren))
      continue;
    if (tokens[at - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon) ||
        tokens[at + 2].isOneOf(tok::r_paren, tok::l_brace) ||
        sources.isInSystemHeader(tokens[at].getLocation()))
      file.rename(at, is_min ? "min" : "max");
  }
}

void reorder_accelerators(token_editor& file) {
  const token_list& tokens = file.tokens;
  for (const std::size_t at : file.users) {
    if (!is_name(tokens[at], "get_all") || !is_name(tokens[at - 2], "accelerator") ||
        tokens[at + 1].isNot(tok::l_paren))
      continue;
    std::size_t start = at - 2;
    while (tokens[start - 1].is(tok::coloncolon))
      start -= tokens[start - 2].is(tok::identifier) ? 2 : 1;
    file.insert(start, "::__hcamp_host_last(");
    file.insert(closer_of(tokens, at + 1), ")");
  }
}

} // namespace

void rewrite_library_calls(token_editor& file) {
  undo_min_and_max(file);
  reorder_accelerators(file);
  const token_list& tokens = file.tokens;
  const bool has_own_system = llvm::any_of(file.users, [&](std::size_t at) {
    return is_name(tokens[at], "system") &&
           tokens[at - 1].isOneOf(tok::identifier, tok::amp, tok::star, tok::greater, tok::kw_void,
                                  tok::kw_class, tok::kw_struct);
  });
  for (const std::size_t at : file.users)
    if (is_name(tokens[at], "system") && tokens[at + 1].is(tok::l_paren) &&
        !is_member(tokens, at) && (!has_own_system || tokens[at + 2].is(tok::string_literal)))
      file.rename(at, "__hcamp_system");
}

} // namespace hcamp::compiler::msvc
