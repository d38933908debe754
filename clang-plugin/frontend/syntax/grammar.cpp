#include "frontend/syntax/grammar.h"

#include "frontend/rules/amp/referee.h"
#include "frontend/syntax/placement.h"

namespace hcamp::compiler {
namespace {

/// The gap in which the grammar has the restriction.
std::size_t proper_gap(const token_list& tokens, std::size_t parameters_end) {
  using namespace clang::tok;
  std::size_t gap = parameters_end;
  for (std::size_t at = gap; at + 1 < tokens.size();) {
    if (tokens[at].is(l_square) && tokens[at + 1].is(l_square))
      at = closer_of(tokens, at) + 1;
    else if (tokens[at].is(kw___attribute))
      at = closer_of(tokens, at + 1) + 1;
    else if (tokens[at].isOneOf(kw_const, kw_volatile, amp, ampamp, kw_mutable, kw_constexpr))
      gap = ++at;
    else
      break;
  }
  return gap;
}

bool holds_only_attributes(const token_list& tokens, std::size_t from, std::size_t to) {
  while (from < to && tokens[from].isOneOf(clang::tok::l_square, clang::tok::kw___attribute))
    from = closer_of(tokens, from + int{tokens[from].is(clang::tok::kw___attribute)}) + 1;
  return from == to;
}

std::vector<clang::FixItHint> move_after(const clang::Token& token, clang::SourceRange clauses,
                                         clang::Preprocessor& preprocessor) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  const clang::CharSourceRange written = clang::Lexer::makeFileCharRange(
      clang::CharSourceRange::getTokenRange(clauses), sources, preprocessor.getLangOpts());
  if (written.isInvalid() || token.getLocation().isMacroID())
    return {};
  const llvm::StringRef text =
      clang::Lexer::getSourceText(written, sources, preprocessor.getLangOpts());
  return {clang::FixItHint::CreateRemoval(written),
          clang::FixItHint::CreateInsertion(token.getEndLoc(), (" " + text).str())};
}

} // namespace

void check_grammar(const marked_tokens& file, clang::Preprocessor& preprocessor,
                   const options& settings) {
  referee judge(preprocessor.getDiagnostics(), settings);
  const token_list& tokens = file.plain;
  for (const auto& [gap, written] : file.specifiers) {
    if (written.restrict_clauses.isInvalid())
      continue;
    const clang::SourceLocation place = written.restrict_clauses.getBegin();
    const restriction_target target = place_restriction(tokens, gap).target;
    const std::size_t start = end_of_parameters(tokens, gap);
    const bool follows_parameters =
        start > 0 && tokens[start - 1].isOneOf(clang::tok::r_paren, clang::tok::r_square);
    const bool precedes_name = tokens[gap].is(clang::tok::identifier) &&
                               !is_name(tokens[gap], "override") && !is_name(tokens[gap], "final");
    if (target == restriction_target::nothing || (follows_parameters && precedes_name))
      judge.refuse({rule::restriction_target, place});
    else if (!settings.is_amp)
      continue;
    else if (target == restriction_target::pointer && (written.meanings & specifier::amp) != 0)
      judge.refuse({rule::pointer_to_amp_function, place});
    else if (!follows_parameters)
      judge.refuse({rule::restriction_order, place});
    else if (const std::size_t proper = proper_gap(tokens, start);
             gap < proper || !holds_only_attributes(tokens, proper, gap))
      judge.refuse({.broken = rule::restriction_order,
                    .place = place,
                    .edits = move_after(tokens[proper - 1], written.restrict_clauses, preprocessor),
                    .edits_are_safe = true});
  }
}

} // namespace hcamp::compiler
