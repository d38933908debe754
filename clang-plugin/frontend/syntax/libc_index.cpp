#include "frontend/syntax/libc_index.h"

#include <llvm/Support/Path.h>

namespace hcamp::compiler {
namespace {

namespace tok = clang::tok;

/// A using-directive or using-declaration of a dialect, or an alias that could stand in one.
bool opens_dialect(const token_list& tokens, const clang::SourceManager& sources) {
  for (std::size_t at = 2; at + 2 < tokens.size(); ++at) {
    if (!names_dialect(tokens[at]) || sources.isInSystemHeader(tokens[at].getLocation()))
      continue;
    const clang::Token& before = tokens[at - (tokens[at - 1].is(tok::coloncolon) ? 2 : 1)];
    if (before.is(tok::kw_using) ||
        (before.isOneOf(tok::kw_namespace, tok::equal) && tokens[at + 1].is(tok::semi)))
      return true;
  }
  return false;
}

bool is_in_string_header(const clang::Token& token, const clang::SourceManager& sources) {
  const clang::PresumedLoc place = sources.getPresumedLoc(token.getLocation());
  const llvm::StringRef file =
      place.isValid() ? llvm::sys::path::filename(place.getFilename()) : "";
  return sources.isInSystemHeader(token.getLocation()) &&
         (file == "strings.h" || file == "string.h");
}

bool has_two_arguments(const token_list& tokens, std::size_t name) {
  if (tokens[name + 1].isNot(tok::l_paren))
    return false;
  int commas = 0;
  const std::size_t end = closer_of(tokens, name + 1);
  for (std::size_t at = name + 2; at < end; ++at) {
    commas += int{tokens[at].is(tok::comma)};
    if (is_opener(tokens[at]))
      at = closer_of(tokens, at);
  }
  return commas == 1;
}

/// As opposed to a comparison.
bool closes_template_arguments(const token_list& tokens, std::size_t at) {
  for (; at > 0 && !is_opener(tokens[at]) &&
         !tokens[at].isOneOf(tok::semi, tok::ampamp, tok::pipepipe);
       --at) {
    if (tokens[at].is(tok::less))
      return true;
    if (is_closer(tokens[at]))
      at = std::max<std::size_t>(opener_of(tokens, at), 1);
  }
  return false;
}

/// Whether a type could end here, so that a name after it is being declared.
bool could_end_type(const token_list& tokens, std::size_t at) {
  while (at > 0 && tokens[at].isOneOf(tok::star, tok::amp))
    --at;
  const clang::Token& token = tokens[at];
  return (token.isOneOf(tok::greater, tok::greatergreater) &&
          closes_template_arguments(tokens, at)) ||
         (!token.isAnnotation() && token.getIdentifierInfo() != nullptr &&
          !token.isOneOf(tok::kw_return, tok::kw_else, tok::kw_do, tok::kw_throw));
}

bool is_member_or_qualified(const token_list& tokens, std::size_t name) {
  return tokens[name - 1].isOneOf(tok::period, tok::arrow) ||
         (tokens[name - 1].is(tok::coloncolon) && could_end_type(tokens, name - 2));
}

/// Whether the outermost brace at `brace` starts a function that is no member of any scope.
bool starts_global_function(const token_list& tokens, std::size_t brace) {
  if (tokens[brace - 1].isNot(tok::r_paren))
    return false;
  for (std::size_t at = brace - 1; at > 0 && !tokens[at].isOneOf(tok::semi, tok::r_brace); --at) {
    if (tokens[at].is(tok::r_paren))
      at = std::max<std::size_t>(opener_of(tokens, at), 1);
    else if (tokens[at].is(tok::coloncolon) &&
             (tokens[at + 1].isOneOf(tok::kw_operator, tok::tilde) ||
              tokens[at + 2].is(tok::l_paren)))
      return false;
  }
  return true;
}

/// Follows brackets, to tell whether something of the user's that is named `index` is in scope.
class scope_tracker {
public:
  void pass(const clang::Token& token) {
    scope& current = scopes_.back();
    current.parentheses += int{token.is(tok::l_paren)} - int{token.is(tok::r_paren)};
    const bool was_declared = is_declared();
    if (token.isOneOf(tok::l_brace, tok::semi) && current.parentheses == 0)
      current.has_parameter = false;
    if (token.is(tok::l_brace))
      scopes_.push_back({.has_member = was_declared});
    else if (token.is(tok::r_brace) && !is_global())
      scopes_.pop_back();
  }

  void declare() {
    scope& current = scopes_.back();
    (current.parentheses > 0 ? current.has_parameter : current.has_member) = true;
  }
  bool is_declared() const { return scopes_.back().has_member || scopes_.back().has_parameter; }
  bool is_global() const { return scopes_.size() == 1; }

private:
  struct scope {
    bool has_member = false;
    bool has_parameter = false; ///< Or a loop's variable: it lasts for the next block alone.
    int parentheses = 0;
  };
  std::vector<scope> scopes_ = std::vector<scope>(1);
};

/// The calls `index(a, b)` that no declaration of the user's could explain.
std::vector<std::size_t> find_libc_calls(const token_list& tokens,
                                         const clang::SourceManager& sources) {
  std::vector<std::size_t> calls;
  std::vector<std::size_t> calls_in_global_functions;
  scope_tracker scopes;
  std::size_t outermost_brace = 1;
  bool has_own_function = false;
  for (std::size_t at = 2; at + 1 < tokens.size(); ++at) {
    if (tokens[at].is(tok::l_brace) && scopes.is_global())
      outermost_brace = at;
    scopes.pass(tokens[at]);
    if (!is_name(tokens[at], "index") || tokens[at + 1].is(tok::less) ||
        sources.isInSystemHeader(sources.getExpansionLoc(tokens[at].getLocation())) ||
        is_member_or_qualified(tokens, at))
      continue;
    if (could_end_type(tokens, at - 1)) {
      has_own_function |= tokens[at + 1].is(tok::l_paren) && tokens[at - 1].isNot(tok::greater);
      scopes.declare();
    } else if (!scopes.is_declared() && has_two_arguments(tokens, at)) {
      calls.push_back(at);
      if (tokens[at - 1].is(tok::coloncolon) || starts_global_function(tokens, outermost_brace))
        calls_in_global_functions.push_back(at);
    }
  }
  // A member of a class or namespace is visible in places that its braces do not show.
  if (has_own_function)
    calls = std::move(calls_in_global_functions);
  // `: index(a, b) {` and `: index(a, b), next(c) {` initialise a member.
  std::erase_if(calls, [&](std::size_t at) {
    const std::size_t after = std::min(closer_of(tokens, at + 1) + 1, tokens.size() - 1);
    return tokens[after].is(tok::l_brace) ||
           (tokens[after].is(tok::comma) && tokens[at - 2].isOneOf(tok::r_paren, tok::r_brace) &&
            tokens[at - 1].isOneOf(tok::colon, tok::comma) && after + 2 < tokens.size() &&
            tokens[after + 1].is(tok::identifier) && is_opener(tokens[after + 2]));
  });
  return calls;
}

} // namespace

void hide_libc_index(token_list& tokens, clang::Preprocessor& preprocessor) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  if (!opens_dialect(tokens, sources))
    return;
  bool was_declared = false;
  for (clang::Token& token : tokens)
    if (is_name(token, "index") && is_in_string_header(token, sources)) {
      token.setIdentifierInfo(preprocessor.getIdentifierInfo("__hcamp_libc_index"));
      was_declared = true;
    }
  if (was_declared)
    for (const std::size_t call : find_libc_calls(tokens, sources))
      tokens[call].setIdentifierInfo(preprocessor.getIdentifierInfo("__builtin_index"));
}

} // namespace hcamp::compiler
