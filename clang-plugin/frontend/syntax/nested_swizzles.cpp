#include "frontend/syntax/nested_swizzles.h"

#include "frontend/syntax/scopes.h"

#include <llvm/ADT/DenseSet.h>

namespace hcamp::compiler {
namespace {

namespace tok = clang::tok;

/// The same components in x, y, z and w, or nothing if the letters name no distinct ones.
std::string axes_named(llvm::StringRef letters) {
  const llvm::StringRef alphabet =
      letters.find_first_not_of("xyzw") == letters.npos ? "xyzw" : "rgba";
  std::string axes;
  for (const char letter : letters) {
    if (!alphabet.contains(letter) || letters.count(letter) > 1)
      return "";
    axes += "xyzw"[alphabet.find(letter)];
  }
  return axes;
}

/// The member that stands for `inner.outer`, or nothing.
std::string joined_name(llvm::StringRef inner, llvm::StringRef outer) {
  const std::string axes = axes_named(inner);
  const bool is_call = outer.starts_with("set_") || outer.starts_with("ref_");
  std::string name = outer.take_front(is_call ? 4 : 0).str();
  const std::string chosen = axes_named(outer.drop_front(name.size()));
  for (const char axis : chosen) {
    const std::size_t position = llvm::StringRef("xyzw").find(axis);
    if (position >= axes.size())
      return "";
    name += axes[position];
  }
  return axes.size() > 1 && !chosen.empty() ? name : "";
}

/// Whether the parentheses only group an expression such as `a.b[c]->d`, as macros write them.
bool groups_member_access(const token_list& tokens, std::size_t closer) {
  const std::size_t opener = opener_of(tokens, closer);
  if (opener == 0)
    return false;
  const clang::Token& before = tokens[opener - 1];
  if (before.getIdentifierInfo() != nullptr
          ? !before.isOneOf(tok::kw_else, tok::kw_do)
          : before.isOneOf(tok::r_paren, tok::r_square, tok::greater, tok::greatergreater))
    return false;
  for (std::size_t at = opener + 1; at < closer; ++at) {
    if (is_opener(tokens[at]))
      at = closer_of(tokens, at);
    else if (!tokens[at].isOneOf(tok::period, tok::arrow, tok::coloncolon) &&
             (!tokens[at].isOneOf(tok::identifier, tok::kw_this) || is_closer(tokens[at - 1])))
      return false;
  }
  return true;
}

/// The members that short vectors have, and no other class.
llvm::DenseSet<const clang::IdentifierInfo*> own_swizzles(const token_list& tokens,
                                                          const clang::SourceManager& sources) {
  llvm::DenseSet<const clang::IdentifierInfo*> own, foreign;
  for (const auto& [token, scope] : llvm::zip(tokens, scopes_of(tokens)))
    if (scope == scope_kind::in_class && token.is(tok::identifier) &&
        !axes_named(token.getIdentifierInfo()->getName()).empty()) {
      const llvm::StringRef file = sources.getPresumedLoc(token.getLocation()).getFilename();
      (file.ends_with("/core/detail/swizzles.h") ? own : foreign).insert(token.getIdentifierInfo());
    }
  for (const clang::IdentifierInfo* name : foreign)
    own.erase(name);
  return own;
}

} // namespace

void join_nested_swizzles(token_list& tokens, clang::Preprocessor& preprocessor) {
  std::optional<llvm::DenseSet<const clang::IdentifierInfo*>> swizzles;
  token_list joined;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    joined.push_back(tokens[at]);
    if (joined.size() < 4 || tokens[at].isNot(tok::identifier) || tokens[at - 1].isNot(tok::period))
      continue;
    const std::size_t end = joined.size() - 2;
    std::size_t inner = end - 1;
    while (inner > 1 && joined[inner].is(tok::r_paren) && groups_member_access(joined, inner))
      --inner;
    if (joined[inner].isNot(tok::identifier) || !joined[inner - 1].isOneOf(tok::period, tok::arrow))
      continue;
    const std::string name = joined_name(joined[inner].getIdentifierInfo()->getName(),
                                         tokens[at].getIdentifierInfo()->getName());
    if (name.empty())
      continue;
    if (!swizzles)
      swizzles = own_swizzles(tokens, preprocessor.getSourceManager());
    if (swizzles->contains(joined[inner].getIdentifierInfo())) {
      joined[inner].setIdentifierInfo(preprocessor.getIdentifierInfo(name));
      joined.resize(end);
    }
  }
  tokens = std::move(joined);
}

} // namespace hcamp::compiler
