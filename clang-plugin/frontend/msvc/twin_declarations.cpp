#include "frontend/msvc/narrowed_file.h"

#include "frontend/syntax/scopes.h"

#include <llvm/ADT/Sequence.h>

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

class twin_finder {
public:
  explicit twin_finder(const narrowed_file& file)
      : file_(file), tokens_(file.tokens), scopes_(scopes_of(tokens_)), is_twin_(tokens_.size()) {
    search(0, tokens_.size() - 1, "");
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
      search(opener + 1, closer, scope + file_.text_of(head, opener));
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

  void note(std::size_t begin, std::size_t end, const std::string& scope) {
    if (file_.preprocessor.getSourceManager().isInSystemHeader(tokens_[begin].getLocation()))
      return;
    const bool has_long =
        llvm::any_of(llvm::seq(begin, end), [&](std::size_t at) { return file_.was_long(at); });
    const auto [earlier, is_new] =
        has_long_.try_emplace(scope + file_.text_of(begin, end), has_long);
    if (!is_new && (has_long || earlier->second))
      std::fill(is_twin_.begin() + begin, is_twin_.begin() + end, true);
  }

  const narrowed_file& file_;
  const token_list& tokens_;
  std::vector<scope_kind> scopes_;
  llvm::StringMap<bool> has_long_; ///< By a declaration's scope and text.
  std::vector<bool> is_twin_;
};

} // namespace

void drop_twin_declarations(narrowed_file& file) {
  token_list& tokens = file.tokens;
  const twin_finder finder(file);
  token_list kept;
  for (std::size_t at = 0; at < tokens.size(); ++at)
    if (!finder.is_in_twin(at))
      kept.push_back(tokens[at]);
  tokens = std::move(kept);
}

} // namespace hcamp::compiler::msvc
