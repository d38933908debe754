#include "frontend/msvc/rewrites.h"

namespace hcamp::compiler::msvc {

void rewrite_entry_point(token_editor& file) {
  namespace tok = clang::tok;
  const token_list& tokens = file.tokens;
  int depth = 0;
  for (const std::size_t at : file.users) {
    depth += int{is_opener(tokens[at])} - int{is_closer(tokens[at])};
    const bool is_wide = is_name(tokens[at], "wmain");
    if (depth != 0 || !(is_wide || is_name(tokens[at], "main")) ||
        tokens[at + 1].isNot(tok::l_paren) || tokens[at - 1].is(tok::coloncolon))
      continue;
    const bool is_void = tokens[at - (tokens[at - 1].is(tok::kw___cdecl) ? 2 : 1)].is(tok::kw_void);
    if (!is_wide && !is_void)
      continue;
    file.rename(at, "__hcamp_main");
    std::size_t body = closer_of(tokens, at + 1);
    while (!tokens[body].isOneOf(tok::l_brace, tok::semi, tok::eof))
      ++body;
    if (tokens[body].isNot(tok::l_brace))
      continue;
    if (!is_void)
      file.insert(closer_of(tokens, body), "return 0;");
    file.insert(tokens.size() - 1,
                std::string("int main(int __count, char** __words, char** __variables) {") +
                    (is_void ? "" : "return") +
                    " ::hcamp::msvc::call_entry(__hcamp_main, __count, __words, __variables); }");
  }
}

} // namespace hcamp::compiler::msvc
