#include "frontend/msvc/rewrites.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/FormatVariadic.h>

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

/// The brace that starts the body, if the name at `at` is a parameter of a definition; or else 0.
std::size_t body_after_parameter(const token_list& tokens, std::size_t at) {
  while (!is_closer(tokens[at]) && !tokens[at].isOneOf(tok::semi, tok::eof))
    at = (is_opener(tokens[at]) ? std::min(closer_of(tokens, at), tokens.size() - 2) : at) + 1;
  return tokens[at].is(tok::r_paren) && tokens[at + 1].is(tok::l_brace) ? at + 1 : 0;
}

/// `list = source;` becomes `__builtin_va_copy(list, source);`.
void copy_into(token_editor& file, std::size_t list, bool is_declared_here) {
  const token_list& tokens = file.tokens;
  std::size_t end = list;
  while (!tokens[end].isOneOf(tok::semi, tok::eof))
    ++end;
  const std::string name = tokens[list].getIdentifierInfo()->getName().str();
  file.insert(list, (is_declared_here ? name + ";" : "") + "__builtin_va_copy(");
  file.tokens[list + 1].setKind(tok::comma);
  file.insert(end, ")");
}

} // namespace

void rewrite_c_argument_lists(token_editor& file) {
  const token_list& tokens = file.tokens;
  llvm::DenseSet<const clang::IdentifierInfo*> lists; // Of the current function.
  int depth = 0;
  for (const std::size_t at : file.users) {
    depth += int{tokens[at].is(tok::l_brace)} - int{tokens[at].is(tok::r_brace)};
    if (depth == 0 && tokens[at].isOneOf(tok::r_brace, tok::semi))
      lists.clear();
    if (tokens[at].isNot(tok::identifier))
      continue;
    const bool is_declared_here =
        is_name(tokens[at - 1], "va_list") ||
        (tokens[at - 1].is(tok::comma) && depth > 0 && is_name(tokens[at - 3], "va_list") &&
         tokens[at + 1].isOneOf(tok::semi, tok::equal));
    if (is_declared_here)
      lists.insert(tokens[at].getIdentifierInfo());
    if (const std::size_t body = is_declared_here ? body_after_parameter(tokens, at) : 0; body != 0)
      file.insert(
          body + 1,
          llvm::formatv(
              "__builtin_va_list __own_{0}; __builtin_va_copy(__own_{0}, {0}); {0} = __own_{0};",
              tokens[at].getIdentifierInfo()->getName())
              .str());
    else if (tokens[at + 1].is(tok::equal) && lists.contains(tokens[at].getIdentifierInfo()) &&
             (is_declared_here || tokens[at - 1].isOneOf(tok::semi, tok::l_brace, tok::r_brace,
                                                         tok::r_paren, tok::kw_else)))
      copy_into(file, at, is_declared_here);
  }
}

} // namespace hcamp::compiler::msvc
