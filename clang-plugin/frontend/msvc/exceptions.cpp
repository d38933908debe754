#include "frontend/msvc/rewrites.h"

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

/// Where the name at `at` starts, with its `std::` or `::std::`. Gives `at` for a bare name.
std::size_t start_of_std_name(const token_list& tokens, std::size_t at) {
  if (tokens[at - 1].isNot(tok::coloncolon) || !is_name(tokens[at - 2], "std"))
    return at;
  return at - (tokens[at - 3].is(tok::coloncolon) ? 3 : 2);
}

bool declares_next_name(const clang::Token& token) {
  return token.isOneOf(tok::identifier, tok::amp, tok::star, tok::greater, tok::kw_class,
                       tok::kw_struct, tok::kw_auto, tok::kw_bool, tok::kw_int, tok::kw_void);
}

/// Where a name `exception` of the program's own hides the standard class.
class own_exceptions {
public:
  own_exceptions(const token_editor& file, const outline& declared)
      : file_(file), outline_(declared) {}

  void add(std::size_t at) {
    const declaration& entry = outline_.entry_at(at);
    if (!llvm::is_contained(entry.names, at))
      holders_.push_back(&entry);
    else if (outline_.is_global(entry))
      holders_.push_back(&outline_.entries.front());
    else
      namespaces_.push_back(outline_.entries[entry.parent].name);
  }

  bool hide_at(std::size_t at) const {
    const token_list& tokens = file_.tokens;
    const auto has_own = [&](std::size_t name) {
      return llvm::any_of(namespaces_,
                          [&](std::size_t own) { return are_alike(tokens[own], tokens[name]); });
    };
    const auto brings_own = [&](const declaration* entry) {
      return tokens[entry->start].is(tok::kw_using) &&
             (has_own(entry->end - 2) ||
              (has_own(entry->end - 4) && is_name(tokens[entry->end - 2], "exception")));
    };
    return llvm::any_of(holders_, [&](const declaration* entry) { return entry->contains(at); }) ||
           (!namespaces_.empty() &&
            (llvm::any_of(outline_.users, brings_own) ||
             llvm::any_of(outline_.blocks_around(outline_.entry_at(at)), [&](std::size_t block) {
               return has_own(outline_.entries[block].name);
             })));
  }

private:
  const token_editor& file_;
  const outline& outline_;
  std::vector<const declaration*> holders_; ///< Classes and functions, or the whole file.
  std::vector<std::size_t> namespaces_;
};

/// The uses of `exception` that can only mean the standard class.
std::vector<std::size_t> find_exceptions(const token_editor& file, const outline& declared) {
  const token_list& tokens = file.tokens;
  std::vector<std::size_t> uses;
  own_exceptions own(file, declared);
  for (const std::size_t at : file.users) {
    if (!is_name(tokens[at], "exception"))
      continue;
    if (declares_next_name(tokens[at - 1]))
      own.add(at);
    if (start_of_std_name(tokens, at) != at ||
        !tokens[at - 1].isOneOf(tok::coloncolon, tok::period, tok::arrow))
      uses.push_back(at);
  }
  std::erase_if(
      uses, [&](std::size_t at) { return start_of_std_name(tokens, at) == at && own.hide_at(at); });
  return uses;
}

bool is_base_class(const token_list& tokens, std::size_t at) {
  const clang::Token& before = tokens[start_of_std_name(tokens, at) - 1];
  return tokens[at + 1].isOneOf(tok::l_brace, tok::comma) &&
         before.isOneOf(tok::kw_public, tok::kw_protected, tok::kw_private, tok::kw_virtual,
                        tok::colon);
}

} // namespace

void rewrite_exceptions(token_editor& file, const outline& declared) {
  const token_list& tokens = file.tokens;
  const std::vector<std::size_t> uses = find_exceptions(file, declared);
  const bool is_derived_from =
      llvm::any_of(uses, [&](std::size_t at) { return is_base_class(tokens, at); });
  for (const std::size_t at : uses) {
    std::size_t start = start_of_std_name(tokens, at);
    start -= int{tokens[start - 1].is(tok::kw_const)};
    const clang::Token& next = tokens[at + 1];
    const bool names_variable = next.is(tok::identifier);
    if (tokens[start - 2].is(tok::kw_catch)) {
      // A copy would lose the text.
      if (names_variable)
        file.insert(at + 1, "&");
    } else if (is_base_class(tokens, at) || next.isOneOf(tok::l_paren, tok::l_brace) ||
               (names_variable && tokens[at + 2].isOneOf(tok::l_paren, tok::l_brace, tok::equal))) {
      file.rename(at, "__hcamp_exception");
    } else if (is_derived_from && next.is(tok::coloncolon)) {
      file.rename(at, "__hcamp_exception");
      if (is_name(tokens[at + 2], "exception"))
        file.rename(at + 2, "__hcamp_exception");
    }
    // `using std::exception;` must bring in both.
    if (tokens[start - 1].is(tok::kw_using) && next.is(tok::semi))
      file.insert(at + 1, "; using std::__hcamp_exception");
  }
}

} // namespace hcamp::compiler::msvc
