#include "msvc/rewrites.h"

#include "../../msvc/detail/formats.h"

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

bool is_member(const token_list& tokens, std::size_t name) {
  return tokens[name - 1].isOneOf(tok::period, tok::arrow) ||
         (tokens[name - 1].is(tok::coloncolon) &&
          tokens[name - 2].isOneOf(tok::identifier, tok::greater, tok::greatergreater) &&
          !is_name(tokens[name - 2], "std"));
}

void undo_min_and_max(token_editor& file) {
  token_list& tokens = file.tokens;
  const clang::SourceManager& sources = file.preprocessor.getSourceManager();
  for (std::size_t at = 2; at + 2 < tokens.size(); ++at) {
    const bool is_min = is_name(tokens[at], "__hcamp_min");
    // windows.h declares the functions with their names in parentheses.
    if ((!is_min && !is_name(tokens[at], "__hcamp_max")) || tokens[at + 1].isNot(tok::l_paren))
      continue;
    if (tokens[at - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon) ||
        tokens[at + 2].isOneOf(tok::r_paren, tok::l_brace) ||
        sources.isInSystemHeader(tokens[at].getLocation()))
      file.rename(at, is_min ? "min" : "max");
  }
}

void reorder_accelerators(token_editor& file) {
  const token_list& tokens = file.tokens;
  for (const std::size_t at : file.users) {
    if (!is_name(tokens[at], "get_all") || !is_name(tokens[at - 2], "accelerator") ||
        tokens[at + 1].isNot(tok::l_paren))
      continue;
    std::size_t start = at - 2;
    while (tokens[start - 1].is(tok::coloncolon))
      start -= tokens[start - 2].is(tok::identifier) ? 2 : 1;
    file.insert(start, "::__hcamp_host_last(");
    file.insert(closer_of(tokens, at + 1), ")");
  }
}

/// Translates the first literal among the arguments that start at `opener`.
void translate_format(token_editor& file, std::size_t opener) {
  token_list& tokens = file.tokens;
  const std::size_t end = closer_of(tokens, opener);
  std::size_t at = opener + 1;
  while (at < end && tokens[at].isNot(tok::string_literal))
    at = (is_opener(tokens[at]) ? closer_of(tokens, at) : at) + 1;
  for (; at < end && tokens[at].is(tok::string_literal); ++at) {
    const std::string written = file.preprocessor.getSpelling(tokens[at]);
    const std::string native = hcamp::msvc::native_format(written.c_str());
    if (native != written) {
      const clang::SourceLocation place = tokens[at].getLocation();
      file.preprocessor.CreateString(native, tokens[at], place, place);
    }
  }
}

} // namespace

void rewrite_library_calls(token_editor& file) {
  undo_min_and_max(file);
  reorder_accelerators(file);
  const token_list& tokens = file.tokens;
  const auto is_free_call = [&](std::size_t at) {
    return tokens[at].is(tok::identifier) && tokens[at + 1].is(tok::l_paren) &&
           !is_member(tokens, at);
  };
  const bool has_own_system = llvm::any_of(file.users, [&](std::size_t at) {
    return is_name(tokens[at], "system") &&
           tokens[at - 1].isOneOf(tok::identifier, tok::amp, tok::star, tok::greater, tok::kw_void,
                                  tok::kw_class, tok::kw_struct);
  });
  for (const std::size_t at : llvm::make_filter_range(file.users, is_free_call)) {
    const llvm::StringRef name = tokens[at].getIdentifierInfo()->getName();
    const bool runs_command =
        name == "system" && (!has_own_system || tokens[at + 2].is(tok::string_literal));
    if (runs_command || llvm::is_contained({"wprintf", "fwprintf", "swprintf"}, name))
      file.rename(at, "__hcamp_" + name.str());
    else if (llvm::is_contained({"printf", "fprintf", "sprintf", "snprintf", "scanf", "fscanf"},
                                name))
      translate_format(file, at + 1);
  }
}

} // namespace hcamp::compiler::msvc
