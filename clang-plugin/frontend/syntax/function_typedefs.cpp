#include "frontend/syntax/function_typedefs.h"

#include "frontend/syntax/placement.h"

namespace hcamp::compiler {
namespace {

namespace tok = clang::tok;

/// The name that the declaration gives to the function type whose specifier stood before `gap`.
const clang::IdentifierInfo* name_of_function_type(const token_list& tokens, std::size_t gap) {
  const std::size_t parameters = opener_of(tokens, end_of_parameters(tokens, gap) - 1);
  std::size_t start = parameters;
  while (start > 0 && !tokens[start].isOneOf(tok::kw_typedef, tok::kw_using, tok::semi))
    --start;
  const clang::Token& name =
      tokens[start].is(tok::kw_using)
          ? tokens[start + 1]
          : tokens[parameters - (tokens[parameters - 1].is(tok::r_paren) ? 2 : 1)];
  return tokens[gap].is(tok::semi) && name.is(tok::identifier) ? name.getIdentifierInfo() : nullptr;
}

} // namespace

void apply_function_typedefs(marked_tokens& file) {
  const token_list& tokens = file.plain;
  std::map<std::size_t, specifier> added;
  for (const auto& [gap, written] : file.specifiers) {
    if (written.restrictions() == 0 ||
        place_restriction(tokens, gap).target != restriction_target::function_type)
      continue;
    const clang::IdentifierInfo* const type = name_of_function_type(tokens, gap);
    int depth = 0;
    for (std::size_t at = gap; type != nullptr && depth >= 0 && at + 2 < tokens.size(); ++at) {
      depth += int{tokens[at].is(tok::l_brace)} - int{tokens[at].is(tok::r_brace)};
      if (is_name(tokens[at], type->getName()) && tokens[at - 1].isNot(tok::kw_typedef) &&
          tokens[at + 1].is(tok::identifier) && tokens[at + 2].is(tok::semi))
        added[at + 2] = {.meanings = written.restrictions(),
                         .location = tokens[at + 1].getLocation(),
                         .is_of_typedef = true};
    }
  }
  file.specifiers.merge(added);
}

} // namespace hcamp::compiler
