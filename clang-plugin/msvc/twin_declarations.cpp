#include "msvc/twin_declarations.h"

#include "syntax/scopes.h"

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

class twin_finder {
public:
  twin_finder(const token_list& tokens, const llvm::DenseSet<clang::SourceLocation>& narrowed,
              const clang::Preprocessor& preprocessor)
      : tokens_(tokens), narrowed_(narrowed), preprocessor_(preprocessor),
        scopes_(scopes_of(tokens)), is_twin_(tokens.size()) {
    search(0, tokens.size() - 1, "");
  }

  bool is_in_twin(std::size_t at) const { return is_twin_[at]; }

private:
  /// `scope` is the same for all the blocks of a namespace.
  void search(std::size_t begin, std::size_t end, const std::string& scope) {
    bool may_collide = false;
    for (std::size_t at = begin; at < end; ++at) {
      may_collide |= tokens_[at].isOneOf(tok::l_paren, tok::kw_template);
      if (is_opener(tokens_[at]))
        at = pass_brackets(begin, at, scope);
      if (at == end || !ends_declaration(at))
        continue;
      if (std::exchange(may_collide, false))
        note(begin, at + 1, scope);
      begin = at + 1;
    }
  }

  std::size_t pass_brackets(std::size_t head, std::size_t opener, const std::string& scope) {
    const std::size_t closer = closer_of(tokens_, opener);
    if (scopes_[opener + 1] == scope_kind::in_namespace)
      search(opener + 1, closer, scope + text_of(head, opener));
    else if (scopes_[opener + 1] == scope_kind::in_class)
      search(opener + 1, closer, std::to_string(opener));
    return closer;
  }

  bool ends_declaration(std::size_t at) const {
    if (tokens_[at].is(tok::r_brace))
      return !tokens_[at + 1].isOneOf(tok::comma, tok::l_brace, tok::semi);
    return tokens_[at].is(tok::semi) ||
           (tokens_[at].is(tok::colon) && at > 0 &&
            tokens_[at - 1].isOneOf(tok::kw_public, tok::kw_protected, tok::kw_private));
  }

  std::string spelling_at(std::size_t at) const {
    const clang::Token& token = tokens_[at];
    if (token.isAnnotation()) // A pragma, which matches no other.
      return std::to_string(at);
    return token.getIdentifierInfo() != nullptr ? token.getIdentifierInfo()->getName().str()
                                                : preprocessor_.getSpelling(token);
  }

  /// The same for `unsigned` and `unsigned int`.
  std::string text_of(std::size_t begin, std::size_t end) const {
    std::string text;
    for (std::size_t at = begin; at < end; ++at) {
      const clang::Token& token = tokens_[at];
      const bool is_implied =
          token.is(tok::kw_int) && (tokens_[at + 1].is(tok::kw_unsigned) ||
                                    (at > 0 && tokens_[at - 1].is(tok::kw_unsigned)));
      if (!is_implied)
        text += spelling_at(at) + ' ';
    }
    return text;
  }

  void note(std::size_t begin, std::size_t end, const std::string& scope) {
    if (preprocessor_.getSourceManager().isInSystemHeader(tokens_[begin].getLocation()))
      return;
    const bool has_long = std::any_of(&tokens_[begin], &tokens_[end], [&](const auto& token) {
      return narrowed_.contains(token.getLocation());
    });
    const auto [earlier, is_new] = has_long_.try_emplace(scope + text_of(begin, end), has_long);
    if (!is_new && (has_long || earlier->second))
      std::fill(is_twin_.begin() + begin, is_twin_.begin() + end, true);
  }

  const token_list& tokens_;
  const llvm::DenseSet<clang::SourceLocation>& narrowed_;
  const clang::Preprocessor& preprocessor_;
  std::vector<scope_kind> scopes_;
  llvm::StringMap<bool> has_long_; ///< By a declaration's scope and text.
  std::vector<bool> is_twin_;
};

} // namespace

void drop_twin_declarations(token_list& tokens,
                            const llvm::DenseSet<clang::SourceLocation>& narrowed,
                            const clang::Preprocessor& preprocessor) {
  if (narrowed.empty())
    return;
  const twin_finder finder(tokens, narrowed, preprocessor);
  token_list kept;
  for (std::size_t at = 0; at < tokens.size(); ++at)
    if (!finder.is_in_twin(at))
      kept.push_back(tokens[at]);
  tokens = std::move(kept);
}

} // namespace hcamp::compiler::msvc
