#include "frontend/msvc/rewrites.h"

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

/// A call or a construction, such as `a.b<int>(c)`, and so perhaps a temporary.
bool is_call(const token_list& tokens, const list_item& item) {
  return item.parts.size() > 1 && tokens[item.parts.back()].is(tok::l_paren) &&
         tokens[item.begin].isOneOf(tok::identifier, tok::coloncolon) &&
         llvm::all_of(item.parts, [&](std::size_t at) {
           const clang::Token& token = tokens[at];
           if (token.is(tok::l_paren)) // Not the declarator of a pointer to a function.
             return at == item.parts.back() ||
                    tokens[closer_of(tokens, at) + 1].isNot(tok::l_paren);
           if (token.is(tok::identifier))
             return tokens[at + 1].isNot(tok::identifier) && !is_name(token, "move");
           return token.isOneOf(tok::coloncolon, tok::period, tok::arrow, tok::l_square) ||
                  (token.is(tok::less) && end_of_angles(tokens, at) != 0);
         });
}

enum class parameter { unknown, writable_reference, takes_temporaries };

/// Arguments such as `a & b` pass for parameters too, which only costs a needless wrapper.
parameter kind_of(const token_list& tokens, const list_item& item) {
  bool is_const = false;
  for (const std::size_t at : item.parts) {
    is_const |= tokens[at].is(tok::kw_const);
    if (tokens[at].isOneOf(tok::amp, tok::ampamp) && at > item.begin &&
        (at + 1 == item.end || at + 2 == item.end || tokens[at + 2].is(tok::equal)))
      return is_const || tokens[at].is(tok::ampamp) ? parameter::takes_temporaries
                                                    : parameter::writable_reference;
  }
  return parameter::unknown;
}

void wrap(token_editor& file, std::size_t begin, std::size_t end) {
  file.insert(begin, "::__hcamp_lvalue(");
  file.insert(end, ")");
}

void rewrite_arguments(token_editor& file) {
  const token_list& tokens = file.tokens;
  std::vector<std::pair<std::size_t, std::vector<list_item>>> lists;
  // By the function's name, the number of arguments, and the position.
  std::map<std::tuple<const clang::IdentifierInfo*, std::size_t, std::size_t>, parameter>
      parameters;
  for (const std::size_t name : file.users) {
    if (tokens[name].isNot(tok::identifier))
      continue;
    const std::size_t opener =
        tokens[name + 1].is(tok::less) ? end_of_angles(tokens, name + 1) : name + 1;
    if (tokens[opener].isNot(tok::l_paren))
      continue;
    const std::vector<list_item>& items = lists.emplace_back(name, items_in(tokens, opener)).second;
    const std::size_t required = llvm::count_if(
        items, [&](const list_item& item) { return start_of_default(tokens, item) == item.end; });
    for (const auto& [position, item] : llvm::enumerate(items)) {
      const parameter kind = kind_of(tokens, item);
      for (std::size_t count = required; count <= items.size() && kind != parameter::unknown;
           ++count) {
        parameter& known = parameters[{tokens[name].getIdentifierInfo(), count, position}];
        known = std::max(known, kind);
      }
      const std::size_t equal = start_of_default(tokens, item);
      if (kind == parameter::writable_reference && equal != item.end)
        wrap(file, equal + 1, item.end);
    }
  }
  const auto wants_lvalue = [&](const clang::Token& name, std::size_t count, std::size_t position) {
    return name.is(tok::identifier) &&
           parameters[{name.getIdentifierInfo(), count, position}] == parameter::writable_reference;
  };
  // In `type variable(...)`, the function is the constructor.
  for (const auto& [name, items] : lists)
    for (const auto& [position, item] : llvm::enumerate(items))
      if (is_call(tokens, item) && (wants_lvalue(tokens[name], items.size(), position) ||
                                    wants_lvalue(tokens[name - 1], items.size(), position)))
        wrap(file, item.begin, item.end);
}

/// `auto& x = ...` and `T& x = T(...)` become rvalue references, which keep a temporary alive.
void rewrite_local(token_list& tokens, std::size_t reference) {
  std::size_t type = reference;
  while (type > 0 && !tokens[type - 1].isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::l_paren))
    --type;
  const std::size_t value = reference + 3, length = reference - type;
  if (length == 0 || value + length >= tokens.size() || tokens[type - 1].is(tok::l_paren))
    return;
  if ((length == 1 && tokens[type].is(tok::kw_auto)) ||
      (std::equal(&tokens[type], &tokens[reference], &tokens[value], are_alike) &&
       tokens[value + length].is(tok::l_paren) &&
       tokens[std::min(closer_of(tokens, value + length) + 1, tokens.size() - 1)].is(tok::semi)))
    tokens[reference].setKind(tok::ampamp);
}

} // namespace

void rewrite_temporaries(token_editor& file) {
  rewrite_arguments(file);
  for (const std::size_t at : file.users)
    if (file.tokens[at].is(tok::equal) && file.tokens[at - 1].is(tok::identifier) &&
        file.tokens[at - 2].is(tok::amp) && at > 3)
      rewrite_local(file.tokens, at - 2);
}

} // namespace hcamp::compiler::msvc
