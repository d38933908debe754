#include "frontend/messages/diagnostics.h"
#include "frontend/msvc/linux_code.h"
#include "frontend/msvc/narrowed_file.h"
#include "frontend/msvc/rewrites.h"

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

/// `typeid(...)` or `name<...>`.
struct type_use {
  std::size_t begin;
  std::size_t end;
};

class type_test_finder {
public:
  explicit type_test_finder(const narrowed_file& file) : file_(file), tokens_(file.tokens) {}

  void search() {
    std::map<std::string, std::vector<type_use>> alike;
    for (std::size_t at = 1; at + 1 < tokens_.size(); ++at) {
      const bool is_template = tokens_[at].is(tok::identifier) && tokens_[at + 1].is(tok::less);
      if ((!is_template && tokens_[at].isNot(tok::kw_typeid)) ||
          is_in_linux_library(tokens_[at].getLocation(), file_.preprocessor.getSourceManager()))
        continue;
      const type_use use{at, is_template ? end_of_angles(tokens_, at + 1)
                                         : closer_of(tokens_, at + 1) + 1};
      if (use.end == 0)
        continue;
      alike[file_.text_of(at, use.end - 1)].push_back(use);
      if (is_template && compares_types(use))
        check_operands(use);
    }
    for (const auto& [text, uses] : alike)
      check_alike(uses);
  }

private:
  bool compares_types(type_use use) const {
    const clang::Token& name = tokens_[use.begin];
    return name.is(tok::kw_typeid) || is_name(name, "is_same") || is_name(name, "is_same_v");
  }

  bool is_specialisation(type_use use) const {
    std::size_t at = use.begin;
    while (at > 2 && !tokens_[at].isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::colon,
                                          tok::l_paren, tok::kw_template))
      --at;
    return tokens_[at].is(tok::kw_template) && tokens_[at + 2].is(tok::greater) &&
           (tokens_[use.begin - 1].isOneOf(tok::kw_struct, tok::kw_class) ||
            tokens_[use.end].isOneOf(tok::l_paren, tok::equal, tok::coloncolon));
  }

  /// The positions of its `long`s. Two uses with the same text differed if their counts do.
  std::vector<std::size_t> longs_in(type_use use) const {
    std::vector<std::size_t> found;
    for (std::size_t at = use.begin; at < use.end; ++at)
      if (file_.was_long(at))
        found.push_back(at);
    return found;
  }

  /// As in `is_same<T, int>::value || is_same<T, long>::value`.
  bool share_condition(type_use first, type_use second) const {
    const auto between = llvm::ArrayRef(tokens_).slice(first.begin, second.begin - first.begin);
    const auto has = [&](auto... kinds) {
      return llvm::any_of(between, [&](const auto& token) { return token.isOneOf(kinds...); });
    };
    return has(tok::pipepipe, tok::ampamp) && !has(tok::semi, tok::l_brace, tok::question);
  }

  void check_operands(type_use use) {
    for (std::size_t comma = use.begin + 2; comma < use.end; ++comma)
      if (tokens_[comma].is(tok::comma) &&
          file_.text_of(use.begin + 2, comma) == file_.text_of(comma + 1, use.end - 1))
        refuse_if_different({use.begin + 2, comma}, {comma + 1, use.end});
  }

  void check_alike(llvm::ArrayRef<type_use> uses) {
    std::map<std::size_t, type_use> specialised; // By the count of `long`s.
    for (const type_use use : uses)
      if (is_specialisation(use))
        specialised.try_emplace(longs_in(use).size(), use);
    for (const auto& [at, use] : llvm::enumerate(uses))
      if (!specialised.empty() && !specialised.contains(longs_in(use).size()))
        refuse_if_different(specialised.begin()->second, use);
      else if (at > 0 && compares_types(use) && !has_partner(uses, at) &&
               !has_partner(uses, at - 1))
        refuse_if_different(uses[at - 1], use);
  }

  bool has_partner(llvm::ArrayRef<type_use> uses, std::size_t at) const {
    return (at > 0 && share_condition(uses[at - 1], uses[at])) ||
           (at + 1 < uses.size() && share_condition(uses[at], uses[at + 1]));
  }

  void refuse_if_different(type_use first, type_use second) {
    if (longs_in(first).size() == longs_in(second).size())
      return;
    if (longs_in(first).size() < longs_in(second).size())
      std::swap(first, second);
    const clang::SourceLocation word = tokens_[longs_in(first).front()].getLocation();
    if (!refused_.insert(word).second)
      return;
    clang::DiagnosticsEngine& diagnostics = file_.preprocessor.getDiagnostics();
    report_error(diagnostics, word,
                 "this tells 'long' from 'int', which are the same type with --msvc-compat; treat "
                 "both alike, or use 'long long'")
        << clang::FixItHint::CreateInsertion(word, "long ");
    report_note(diagnostics, tokens_[second.begin].getLocation(), "'int' is named here");
  }

  const narrowed_file& file_;
  const token_list& tokens_;
  llvm::DenseSet<clang::SourceLocation> refused_;
};

} // namespace

void refuse_type_tests(const narrowed_file& file) { type_test_finder(file).search(); }

} // namespace hcamp::compiler::msvc
