#include "frontend/syntax/inheritance.h"

#include "frontend/syntax/placement.h"

namespace hcamp::compiler {
namespace {

namespace tok = clang::tok;

class heir_finder {
public:
  heir_finder(marked_tokens& file, const clang::SourceManager& sources)
      : tokens_(file.plain), specifiers_(file.specifiers), sources_(sources) {}

  void run() {
    auto next = specifiers_.begin();
    for (std::size_t at = 0; at + 1 < tokens_.size(); ++at) {
      while (!scopes_.empty() && scopes_.back().end < at)
        scopes_.pop_back();
      if (next != specifiers_.end() && next->first == at) {
        if (next->second.restrictions() != 0 &&
            place_restriction(tokens_, at).target == restriction_target::function)
          enter(at, next->second.restrictions());
        ++next;
      }
      const bool is_outside = scopes_.empty();
      const unsigned inherited = is_outside ? specifier::cpu : scopes_.back().restrictions;
      if (tokens_[at].isOneOf(tok::kw_constexpr, tok::kw_consteval) && is_outside && is_users(at))
        scopes_.push_back({end_of_declaration(at), 0});
      else if (inherited != 0 && starts_lambda(at) && (!is_outside || is_users(at)))
        mark_lambda(at, inherited);
      else if ((inherited & specifier::amp) != 0 &&
               tokens_[at].isOneOf(tok::kw_class, tok::kw_struct, tok::kw_union))
        mark_members(at, inherited);
      else
        continue;
      next = specifiers_.upper_bound(at);
    }
  }

private:
  struct scope {
    std::size_t end;
    unsigned restrictions; ///< 0 in constexpr code.
  };

  bool is_users(std::size_t at) const {
    return !sources_.isInSystemHeader(tokens_[at].getLocation());
  }

  std::size_t after(std::size_t at) const {
    return std::min((is_opener(tokens_[at]) ? closer_of(tokens_, at) : at) + 1, tokens_.size() - 1);
  }

  /// The first `{` or `;` outside brackets, or whatever else ends the declaration.
  std::size_t find_body(std::size_t at) const {
    while (!tokens_[at].isOneOf(tok::l_brace, tok::semi, tok::eof) && !is_closer(tokens_[at]))
      at = after(at);
    return at;
  }

  /// Passes over the braces of member initialisers too.
  std::size_t end_of_declaration(std::size_t at) const {
    bool has_initialisers = false;
    for (;; at = after(at)) {
      has_initialisers |= tokens_[at].is(tok::colon);
      if (tokens_[at].is(tok::l_brace) &&
          !(has_initialisers &&
            tokens_[after(at)].isOneOf(tok::comma, tok::l_brace, tok::ellipsis)))
        return closer_of(tokens_, at);
      if (tokens_[at].isOneOf(tok::semi, tok::eof) || is_closer(tokens_[at]))
        return at;
    }
  }

  void enter(std::size_t at, unsigned restrictions) {
    const std::size_t end = end_of_declaration(at);
    if (!scopes_.empty() && scopes_.back().end == end)
      scopes_.back().restrictions |= restrictions;
    else
      scopes_.push_back({end, restrictions});
  }

  /// The declaration starts at `first` and its parameters end in front of `gap`.
  void mark_unless_marked(std::size_t first, std::size_t gap, unsigned restrictions) {
    const std::size_t body = find_body(gap);
    if (std::none_of(specifiers_.lower_bound(first), specifiers_.upper_bound(body),
                     [](const auto& written) { return written.second.restrictions() != 0; }))
      specifiers_[gap] = {restrictions, tokens_[gap - 1].getLocation()};
  }

  /// After any other token, `[` may be a subscript, an array bound or a structured binding.
  bool starts_lambda(std::size_t at) const {
    return tokens_[at].is(tok::l_square) && at > 0 && tokens_[at + 1].isNot(tok::l_square) &&
           tokens_[at - 1].isOneOf(tok::l_paren, tok::comma, tok::equal, tok::l_brace, tok::r_brace,
                                   tok::semi, tok::kw_return, tok::kw_else, tok::question,
                                   tok::colon, tok::exclaim, tok::plus, tok::minus, tok::plusequal,
                                   tok::minusequal, tok::starequal, tok::pipeequal, tok::pipe,
                                   tok::pipepipe, tok::caret, tok::slash, tok::percent, tok::less,
                                   tok::lessless, tok::equalequal, tok::exclaimequal) &&
           tokens_[after(at)].isOneOf(tok::l_paren, tok::l_brace);
  }

  void mark_lambda(std::size_t at, unsigned restrictions) {
    const std::size_t introducer_end = after(at);
    const bool has_parameters = tokens_[introducer_end].is(tok::l_paren);
    const std::size_t gap = has_parameters ? after(introducer_end) : introducer_end;
    if (tokens_[find_body(gap)].is(tok::l_brace) && tokens_[gap].isNot(tok::kw_constexpr))
      mark_unless_marked(introducer_end, gap, restrictions);
  }

  void mark_members(std::size_t keyword, unsigned restrictions) {
    std::size_t at = keyword + 1;
    if (tokens_[at].is(tok::kw_alignas))
      at = after(at + 1);
    at += int{tokens_[at].is(tok::identifier)};
    at += int{is_name(tokens_[at], "final")};
    if (tokens_[at].is(tok::colon))
      at = find_body(at);
    if (tokens_[at].isNot(tok::l_brace) || tokens_[keyword - 1].is(tok::kw_enum))
      return;
    const std::size_t end = closer_of(tokens_, at);
    for (std::size_t member = at + 1; member < end;) {
      const std::size_t parameters = find_parameters(member);
      if (parameters != 0)
        mark_unless_marked(member, after(parameters), restrictions);
      member = end_of_declaration(parameters != 0 ? parameters : member) + 1;
    }
  }

  /// 0 unless a member function starts here.
  std::size_t find_parameters(std::size_t at) const {
    for (bool is_operator = false;; at = after(at)) {
      const clang::Token& token = tokens_[at];
      if (is_closer(token) ||
          token.isOneOf(tok::semi, tok::l_brace, tok::eof, tok::kw_friend, tok::kw_typedef,
                        tok::kw_using) ||
          (token.is(tok::equal) && !is_operator))
        return 0;
      if (token.is(tok::l_paren) && tokens_[at - 1].isNot(tok::kw_operator) &&
          (is_operator ||
           (tokens_[at - 1].is(tok::identifier) && !tokens_[at + 1].isOneOf(tok::star, tok::amp))))
        return at;
      is_operator |= token.is(tok::kw_operator);
    }
  }

  const token_list& tokens_;
  std::map<std::size_t, specifier>& specifiers_;
  const clang::SourceManager& sources_;
  std::vector<scope> scopes_;
};

} // namespace

void add_inherited_restrictions(marked_tokens& file, const clang::SourceManager& sources) {
  heir_finder(file, sources).run();
}

} // namespace hcamp::compiler
