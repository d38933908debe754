#include "frontend/syntax/restrictions.h"

#include "frontend/messages/diagnostics.h"
#include "frontend/syntax/function_typedefs.h"
#include "frontend/syntax/grammar.h"
#include "frontend/syntax/inheritance.h"
#include "frontend/syntax/placement.h"
#include "ir/annotations.h"

#include <llvm/ADT/StringSwitch.h>

namespace hcamp::compiler {
namespace {

namespace tok = clang::tok;
using enum specifier::meaning;

llvm::StringRef spelling(const clang::Token& token) {
  return token.isOneOf(tok::identifier, tok::kw_auto) ? token.getIdentifierInfo()->getName() : "";
}

unsigned restriction_meaning(const clang::Token& token) {
  return llvm::StringSwitch<unsigned>(spelling(token))
      .Case("amp", amp)
      .Case("cpu", cpu)
      .Case("auto", amp | cpu | inferred)
      .Default(other);
}

unsigned attribute_meaning(const clang::Token& token) {
  return llvm::StringSwitch<unsigned>(spelling(token))
      .Cases("hc", "amp", amp)
      .Case("cpu", cpu)
      .Case("tile_static", tile_static)
      .Cases("hc_flat_workgroup_size", "hc_max_workgroup_dim", "hc_waves_per_eu", tuning_hint)
      .Default(other);
}

/// Takes the dialect's specifiers out of the tokens, and notes where each stood.
class extractor : public marked_tokens {
public:
  extractor(const token_list& input, clang::DiagnosticsEngine& diagnostics)
      : input_(input), diagnostics_(diagnostics) {
    plain.reserve(input.size());
    while (at_ < input_.size())
      if (!take_tile_static() && !take_restrict() && !take_attributes())
        plain.push_back(input_[at_++]);
  }

private:
  bool is_at(std::size_t ahead, tok::TokenKind kind) const {
    return at_ + ahead < input_.size() && input_[at_ + ahead].is(kind);
  }

  void note(unsigned meanings) {
    specifier& here = specifiers[plain.size()];
    if (here.meanings == 0)
      here.location = input_[at_].getLocation();
    here.meanings |= meanings;
  }

  bool take_tile_static() {
    if (!is_name(input_[at_], "tile_static"))
      return false;
    note(tile_static);
    ++at_;
    return true;
  }

  /// `restrict` is an ordinary name except where a declarator could end.
  bool follows_declarator() const {
    if (plain.empty())
      return false;
    const clang::Token& last = plain.back();
    if (last.is(tok::r_paren)) {
      const std::size_t opener = opener_of(plain, plain.size() - 1);
      return opener > 0 && !plain[opener - 1].isOneOf(tok::kw_if, tok::kw_while, tok::kw_for);
    }
    return last.isOneOf(tok::kw_const, tok::kw_mutable, tok::kw_noexcept);
  }

  bool take_restrict() {
    // `int f() restrict;` has C's qualifier, which only promises something.
    if (is_name(input_[at_], "restrict") && is_at(1, tok::semi) && at_ > 1 &&
        input_[at_ - 1].is(tok::r_paren) && input_[at_ - 2].is(tok::l_paren)) {
      ++at_;
      return true;
    }
    if (!is_name(input_[at_], "restrict") || !is_at(1, tok::l_paren))
      return false;
    const std::size_t end = closer_of(input_, at_ + 1);
    if (input_[end].isNot(tok::r_paren) ||
        (!plain.empty() &&
         plain.back().isOneOf(tok::period, tok::arrow, tok::coloncolon, tok::kw_return, tok::equal,
                              tok::l_paren, tok::comma)))
      return false;
    unsigned meanings = 0;
    const clang::Token* unknown = end == at_ + 2 ? &input_[end] : nullptr;
    for (std::size_t item = at_ + 2; item < end; ++item) {
      meanings |= restriction_meaning(input_[item]);
      if (restriction_meaning(input_[item]) == other && input_[item].isNot(tok::comma))
        unknown = &input_[item];
    }
    if (unknown != nullptr) {
      if (!follows_declarator())
        return false;
      report_error(diagnostics_, unknown->getLocation(), "expected the restriction 'amp' or 'cpu'");
      meanings = amp | cpu;
    }
    note(meanings);
    clang::SourceRange& clauses = specifiers[plain.size()].restrict_clauses;
    clauses = {clauses.isValid() ? clauses.getBegin() : input_[at_].getLocation(),
               input_[end].getLocation()};
    at_ = end + 1;
    return true;
  }

  /// Removes the dialect's names from `[[...]]` or `__attribute__((...))` and keeps any others.
  bool take_attributes() {
    const bool is_gnu =
        is_at(0, tok::kw___attribute) && is_at(1, tok::l_paren) && is_at(2, tok::l_paren);
    if (!is_gnu && !(is_at(0, tok::l_square) && is_at(1, tok::l_square)))
      return false;
    const std::size_t first = at_ + (is_gnu ? 3 : 2);
    const std::size_t end = closer_of(input_, first - 1);
    if (end + 2 >= input_.size())
      return false;

    unsigned meanings = 0;
    token_list kept;
    for (std::size_t item = first, next = first; item < end; item = ++next) {
      while (next < end && input_[next].isNot(tok::comma))
        next = (is_opener(input_[next]) ? closer_of(input_, next) : next) + 1;
      const unsigned found =
          input_[item + 1].is(tok::coloncolon) ? other : attribute_meaning(input_[item]);
      meanings |= found;
      if (found == other)
        kept.insert(kept.end(), &input_[item], &input_[std::min(next + 1, end)]);
    }
    if (meanings == 0)
      return false;
    if (!kept.empty()) {
      plain.insert(plain.end(), &input_[at_], &input_[first]);
      plain.insert(plain.end(), kept.begin(), kept.end());
      plain.insert(plain.end(), &input_[end], &input_[end + 2]);
    }
    note(meanings);
    at_ = end + 2;
    return true;
  }

  const token_list& input_;
  clang::DiagnosticsEngine& diagnostics_;
  std::size_t at_ = 0;
};

void append_attribute(token_list& tokens, clang::Preprocessor& preprocessor, llvm::StringRef name,
                      clang::SourceLocation where, llvm::StringRef argument = "") {
  const clang::Token open = make_token(tok::l_paren, where);
  const clang::Token close = make_token(tok::r_paren, where);
  tokens.insert(tokens.end(), {make_name(preprocessor, "__attribute__", where), open, open,
                               make_name(preprocessor, name, where)});
  if (!argument.empty()) {
    clang::Token text = make_token(tok::string_literal, where);
    preprocessor.CreateString(("\"" + argument + "\"").str(), text, where, where);
    tokens.insert(tokens.end(), {open, text, close});
  }
  tokens.insert(tokens.end(), {close, close});
}

} // namespace

bool rewrite_restrictions(token_list& tokens, clang::Preprocessor& preprocessor,
                          const options& settings) {
  extractor found(tokens, preprocessor.getDiagnostics());
  if (found.specifiers.empty())
    return false;
  check_grammar(found, preprocessor, settings);
  apply_function_typedefs(found);
  if (settings.is_amp)
    add_inherited_restrictions(found, preprocessor.getSourceManager());

  std::map<std::size_t, token_list> insertions;
  for (const auto& [gap, written] : found.specifiers) {
    if ((written.meanings& tile_static) != 0) {
      append_attribute(insertions[gap], preprocessor, tile_static_attribute_name, written.location);
      // -Wmisleading-indentation would take it for the rest of the line before.
      insertions[gap].front().setFlag(clang::Token::StartOfLine);
    }
    if ((written.meanings & (amp | cpu)) == 0)
      continue;
    const placement place =
        written.is_of_typedef ? placement{gap} : place_restriction(found.plain, gap);
    if (place.target == restriction_target::nothing && written.restrict_clauses.isInvalid() &&
        written.restrictions() == amp)
      append_attribute(insertions[gap], preprocessor, "annotate", written.location,
                       annotation::accelerator_variable);
    if (place.target != restriction_target::function)
      continue;
    token_list& inserted = insertions[place.before];
    if (place.needs_parameters && inserted.empty())
      inserted = {make_token(tok::l_paren, written.location),
                  make_token(tok::r_paren, written.location)};
    if ((written.meanings & cpu) != 0)
      append_attribute(inserted, preprocessor, "host", written.location);
    if ((written.meanings & amp) != 0)
      append_attribute(inserted, preprocessor, "device", written.location);
    // The rules then apply only if a kernel reaches it; Clang's go by the linkage.
    if ((written.meanings & inferred) != 0 && settings.is_amp &&
        preprocessor.getLangOpts().CUDAIsDevice) {
      append_attribute(inserted, preprocessor, "annotate", written.location, annotation::inferred);
      append_attribute(inserted, preprocessor, "internal_linkage", written.location);
    }
  }

  tokens.clear();
  clang::Token* copied = found.plain.data();
  for (const auto& [before, inserted] : insertions) {
    tokens.insert(tokens.end(), copied, &found.plain[before]);
    tokens.insert(tokens.end(), inserted.begin(), inserted.end());
    copied = &found.plain[before];
  }
  tokens.insert(tokens.end(), copied, found.plain.data() + found.plain.size());
  return true;
}

} // namespace hcamp::compiler
