#include "frontend/syntax/std_array.h"

#include <llvm/Support/Regex.h>

namespace hcamp::compiler {
namespace {

namespace tok = clang::tok;

struct open_namespaces {
  bool has_std = false;
  llvm::StringRef dialect; ///< Empty if none is open.
  bool has_own_array = false;
};

/// As opposed to `array < end`.
bool has_template_arguments(const token_list& tokens, std::size_t name) {
  if (tokens[name + 1].isNot(tok::less))
    return false;
  for (std::size_t at = name + 2; at + 1 < tokens.size(); ++at) {
    if (tokens[at].isOneOf(tok::greater, tok::greatergreater))
      return true;
    if (is_closer(tokens[at]) ||
        tokens[at].isOneOf(tok::semi, tok::ampamp, tok::pipepipe, tok::question))
      break;
    if (is_opener(tokens[at]))
      at = closer_of(tokens, at);
  }
  return false;
}

bool users_file_includes_array(const clang::SourceManager& sources) {
  const llvm::Regex directive("^[ \t]*#[ \t]*include[ \t]*<array>", llvm::Regex::Newline);
  for (unsigned i = 0; i < sources.local_sloc_entry_size(); ++i)
    if (const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(i);
        entry.isFile() && !isSystem(entry.getFile().getFileCharacteristic()) &&
        directive.match(entry.getFile().getContentCache().getBufferDataIfLoaded().value_or("")))
      return true;
  return false;
}

/// Each use that both directives reach, with the dialect's name.
std::vector<std::pair<std::size_t, llvm::StringRef>>
find_ambiguous_arrays(const token_list& tokens, const clang::SourceManager& sources) {
  std::vector<std::pair<std::size_t, llvm::StringRef>> uses;
  std::vector<open_namespaces> scopes(1);
  for (std::size_t at = 2; at + 2 < tokens.size(); ++at) {
    const clang::Token& token = tokens[at];
    if (token.is(tok::l_brace))
      scopes.push_back(open_namespaces(scopes.back()));
    else if (token.is(tok::r_brace) && scopes.size() > 1)
      scopes.pop_back();
    open_namespaces& open = scopes.back();
    const clang::Token& before = tokens[at - 1];
    if (tokens[at + 1].is(tok::semi) &&
        tokens[at - (before.is(tok::coloncolon) ? 2 : 1)].is(tok::kw_namespace)) {
      open.has_std |= is_name(token, "std");
      if (names_dialect(token))
        open.dialect = token.getIdentifierInfo()->getName();
    }
    if (!is_name(token, "array") || sources.isInSystemHeader(token.getLocation()))
      continue;
    if (before.isOneOf(tok::kw_class, tok::kw_struct, tok::kw_using) ||
        (before.is(tok::coloncolon) && tokens[at + 1].is(tok::semi)))
      open.has_own_array |= tokens[at + 1].isNot(tok::less);
    else if (open.has_std && !open.dialect.empty() && !open.has_own_array &&
             !before.isOneOf(tok::coloncolon, tok::period, tok::arrow, tok::kw_template) &&
             has_template_arguments(tokens, at))
      uses.emplace_back(at, open.dialect);
  }
  return uses;
}

} // namespace

void prefer_dialect_array(token_list& tokens, clang::Preprocessor& preprocessor) {
  const auto uses = find_ambiguous_arrays(tokens, preprocessor.getSourceManager());
  if (uses.empty() || users_file_includes_array(preprocessor.getSourceManager()))
    return;
  token_list result;
  auto copied = tokens.begin();
  for (const auto& [at, dialect] : uses) {
    result.insert(result.end(), copied, tokens.begin() + at);
    copied = tokens.begin() + at;
    const clang::SourceLocation place = copied->getLocation();
    // The parser tells the tokens that it has looked ahead at by their locations.
    respell(result.emplace_back(make_name(preprocessor, dialect, place)), dialect, preprocessor);
    respell(result.emplace_back(make_token(tok::coloncolon, place)), "::", preprocessor);
  }
  result.insert(result.end(), copied, tokens.end());
  tokens = std::move(result);
}

} // namespace hcamp::compiler
