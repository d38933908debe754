#include "frontend/syntax/placement.h"

namespace hcamp::compiler {
namespace {

namespace tok = clang::tok;

bool is_qualifier(const clang::Token& token) {
  return token.isOneOf(tok::kw_const, tok::kw_volatile, tok::amp, tok::ampamp, tok::kw_mutable,
                       tok::kw_constexpr, tok::kw_noexcept);
}

bool takes_arguments(const clang::Token& token) {
  return token.isOneOf(tok::kw_noexcept, tok::kw_throw, tok::kw___attribute);
}

bool starts_attribute(const token_list& tokens, std::size_t at) {
  return tokens[at].is(tok::l_square) && tokens[at + 1].is(tok::l_square);
}

bool ends_declaration(const clang::Token& token) {
  return token.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::eof);
}

/// Steps back over what may follow a parameter list.
std::size_t skip_suffixes_back(const token_list& tokens, std::size_t gap) {
  while (gap > 0) {
    const clang::Token& last = tokens[gap - 1];
    const std::size_t opener =
        is_closer(last) && last.isNot(tok::r_brace) ? opener_of(tokens, gap - 1) : 0;
    if (is_qualifier(last) || is_name(last, "override") || is_name(last, "final"))
      --gap;
    else if (opener > 0 && last.is(tok::r_paren) && takes_arguments(tokens[opener - 1]))
      gap = opener - 1;
    else if (opener > 0 && starts_attribute(tokens, opener))
      gap = opener;
    else
      break;
  }
  return gap;
}

std::size_t skip_suffixes(const token_list& tokens, std::size_t gap) {
  for (;;) {
    if (takes_arguments(tokens[gap]) && tokens[gap + 1].is(tok::l_paren))
      gap = closer_of(tokens, gap + 1);
    else if (starts_attribute(tokens, gap))
      gap = closer_of(tokens, gap);
    else if (!is_qualifier(tokens[gap]))
      return gap;
    if (tokens[gap].is(tok::eof))
      return gap;
    ++gap;
  }
}

std::size_t skip_requires_clause(const token_list& tokens, std::size_t gap) {
  if (tokens[gap].isNot(tok::kw_requires))
    return gap;
  for (++gap; !ends_declaration(tokens[gap]) && !tokens[gap].isOneOf(tok::equal, tok::colon);
       ++gap) {
    // A requires-expression has braces of its own.
    if (tokens[gap].is(tok::kw_requires))
      gap = tokens[gap + 1].is(tok::l_paren) ? closer_of(tokens, gap + 1) + 1 : gap + 1;
    if (gap < tokens.size() && is_opener(tokens[gap]))
      gap = closer_of(tokens, gap);
    if (gap + 1 >= tokens.size())
      return tokens.size() - 1;
  }
  return gap;
}

/// The nearest token of the same declaration, outside brackets and before `gap`, that matches.
template <typename Predicate>
std::optional<std::size_t> find_back(const token_list& tokens, std::size_t gap, Predicate matches) {
  while (gap > 0 && !ends_declaration(tokens[gap - 1]) && !is_opener(tokens[gap - 1])) {
    --gap;
    if (is_closer(tokens[gap]))
      gap = opener_of(tokens, gap);
    else if (matches(gap))
      return gap;
  }
  return std::nullopt;
}

bool ends_lambda_introducer(const token_list& tokens, std::size_t at) {
  if (tokens[at].is(tok::greater)) { // []<typename T>
    const auto less = find_back(tokens, at, [&](std::size_t candidate) {
      return candidate > 0 && tokens[candidate].is(tok::less) &&
             tokens[candidate - 1].is(tok::r_square);
    });
    if (!less)
      return false;
    at = *less - 1;
  }
  if (tokens[at].isNot(tok::r_square))
    return false;
  const std::size_t opener = opener_of(tokens, at);
  return opener > 0 && !starts_attribute(tokens, opener) &&
         !tokens[opener - 1].isOneOf(tok::kw_operator, tok::kw_new, tok::kw_delete, tok::identifier,
                                     tok::r_square);
}

/// `(*name)(...)` and its kin, as opposed to `operator()(...)` or `(name)(...)`.
bool declares_pointer(const token_list& tokens, std::size_t parameters) {
  if (tokens[parameters - 1].isNot(tok::r_paren))
    return false;
  const std::size_t opener = opener_of(tokens, parameters - 1);
  return std::any_of(
             &tokens[opener], &tokens[parameters],
             [](const clang::Token& token) { return token.isOneOf(tok::star, tok::amp); }) &&
         tokens[opener + 1].isNot(tok::kw_operator);
}

placement place_after_parameters(const token_list& tokens, std::size_t gap) {
  const std::size_t parameters = opener_of(tokens, gap - 1);
  if (parameters == 0)
    return placement{gap};
  if (ends_lambda_introducer(tokens, parameters - 1))
    return placement{gap};
  const auto keyword_before = [&](auto... kinds) {
    return find_back(tokens, parameters,
                     [&](std::size_t at) { return (tokens[at].is(kinds) || ...); });
  };
  if (declares_pointer(tokens, parameters))
    return {.target = restriction_target::pointer};
  if (keyword_before(tok::kw_typedef, tok::kw_using))
    return {.target = restriction_target::function_type};
  // An initialiser, as in `S s((int)x)`, or a cast.
  if (tokens[parameters + 1].is(tok::l_paren) || tokens[parameters + 1].isLiteral())
    return {.target = restriction_target::nothing};

  // An explicit instantiation is matched by the attributes in front of it only.
  if (const auto keyword = keyword_before(tok::kw_template);
      keyword && tokens[*keyword + 1].isNot(tok::less) &&
      (*keyword == 0 || tokens[*keyword - 1].isNot(tok::coloncolon)))
    return placement{*keyword + 1};

  std::size_t end = skip_suffixes(tokens, gap);
  // After a trailing return type, an attribute would belong to that type.
  if (tokens[end].is(tok::arrow))
    return placement{keyword_before(tok::kw_auto).value_or(end)};
  // A function that returns a pointer to a function or an array: void (*f())(int).
  while (tokens[end].is(tok::r_paren) && tokens[end + 1].isOneOf(tok::l_paren, tok::l_square))
    end = skip_suffixes(tokens, std::min(closer_of(tokens, end + 1) + 1, tokens.size() - 1));
  // A function type, as in std::function<int(int) restrict(cpu)>.
  if (tokens[end].isOneOf(tok::greater, tok::greatergreater, tok::r_paren))
    return {.target = restriction_target::function_type};
  return placement{skip_requires_clause(tokens, end)};
}

/// Whether a trailing return type could end in front of `gap`.
bool could_end_return_type(const token_list& tokens, std::size_t gap) {
  if (tokens[gap - 1].isNot(tok::r_paren))
    return tokens[gap - 1].isNot(tok::r_square);
  const std::size_t opener = opener_of(tokens, gap - 1);
  return opener > 0 && tokens[opener - 1].is(tok::kw_decltype);
}

/// As opposed to a variable, whose type, bounds and initialiser may have parentheses too.
bool leads_function(const token_list& tokens, std::size_t gap) {
  for (int angles = 0; !ends_declaration(tokens[gap]); ++gap) {
    const clang::Token& token = tokens[gap];
    if (token.is(tok::kw_operator))
      return true;
    if (token.is(tok::l_paren) && angles <= 0 &&
        (gap == 0 ||
         !tokens[gap - 1].isOneOf(tok::kw_decltype, tok::kw_alignas, tok::kw___attribute)))
      return !tokens[gap + 1].isLiteral() && tokens[gap + 1].isNot(tok::minus);
    angles += int{token.is(tok::less)} - int{token.is(tok::greater)} -
              2 * int{token.is(tok::greatergreater)};
    if (token.is(tok::equal) && angles == 0)
      break;
    if (is_opener(token))
      gap = std::min(closer_of(tokens, gap), tokens.size() - 2);
  }
  return false;
}

} // namespace

std::size_t end_of_parameters(const token_list& tokens, std::size_t gap) {
  std::size_t start = skip_suffixes_back(tokens, gap);
  // The specifier may also follow a trailing return type.
  if (start > 0 && tokens[gap].isOneOf(tok::l_brace, tok::semi))
    if (const auto arrow =
            find_back(tokens, gap,
                      [&](std::size_t at) {
                        const std::size_t suffixes =
                            tokens[at].is(tok::arrow) ? skip_suffixes_back(tokens, at) : 0;
                        return suffixes > 0 && tokens[suffixes - 1].is(tok::r_paren);
                      });
        arrow && could_end_return_type(tokens, start))
      start = skip_suffixes_back(tokens, *arrow);

  return start;
}

placement place_restriction(const token_list& tokens, std::size_t gap) {
  // In front of a lambda.
  if (tokens[gap].is(tok::l_square) && ends_lambda_introducer(tokens, closer_of(tokens, gap)))
    return place_restriction(tokens, closer_of(tokens, gap) + 1);
  const std::size_t start = end_of_parameters(tokens, gap);
  if (start > 0 && tokens[start - 1].is(tok::r_paren))
    return place_after_parameters(tokens, start);
  if (start > 0 && tokens[start - 1].is(tok::r_square) && ends_lambda_introducer(tokens, start - 1))
    return tokens[gap].is(tok::l_paren)
               ? placement{std::min(closer_of(tokens, gap) + 1, tokens.size() - 1)}
               : placement{.before = start, .needs_parameters = true};
  if (leads_function(tokens, gap))
    return placement{gap};
  return {.target = restriction_target::nothing};
}

} // namespace hcamp::compiler
