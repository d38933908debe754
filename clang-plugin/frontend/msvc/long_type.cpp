#include "frontend/msvc/long_type.h"

#include "frontend/msvc/linux_code.h"
#include "frontend/msvc/narrowed_file.h"

#include <clang/Basic/DiagnosticSema.h>

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

constexpr llvm::StringLiteral linux_long = "__hcamp_long";

bool is_keyword(const clang::Token& token) {
  return tok::getKeywordSpelling(token.getKind()) != nullptr;
}

/// The keywords next to the one at `at`, since `long const unsigned` is one type too.
llvm::MutableArrayRef<clang::Token> keywords_around(llvm::MutableArrayRef<clang::Token> tokens,
                                                    std::size_t at) {
  while (at > 0 && is_keyword(tokens[at - 1]))
    --at;
  return tokens.drop_front(at).take_while(is_keyword);
}

bool is_long(const clang::Token& token) { return token.is(tok::kw_long); }

bool name_plain_long(llvm::ArrayRef<clang::Token> keywords) {
  return llvm::count_if(keywords, is_long) == 1 &&
         llvm::none_of(keywords, [](const clang::Token& word) { return word.is(tok::kw_double); });
}

/// The literal without its `L`, if it is an integer that has just one.
std::optional<std::string> without_long_suffix(const clang::Token& token,
                                               const clang::Preprocessor& preprocessor) {
  if (token.isNot(tok::numeric_constant))
    return std::nullopt;
  const std::string spelling = preprocessor.getSpelling(token);
  const llvm::StringRef digits = llvm::StringRef(spelling).rtrim("uUlL");
  const std::string suffix = llvm::StringRef(spelling).drop_front(digits.size()).lower();
  const bool is_hexadecimal = digits.starts_with_insensitive("0x");
  if (llvm::count(suffix, 'l') != 1 ||
      digits.find_first_of(is_hexadecimal ? "._pP" : "._eE") != digits.npos)
    return std::nullopt;
  return digits.str() + (suffix.size() > 1 ? "u" : "");
}

/// The first plain `long` on the line of `place`.
clang::SourceLocation long_on_line_of(clang::SourceLocation place,
                                      const clang::SourceManager& sources) {
  const auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(place));
  const llvm::StringRef text = sources.getBufferData(file);
  const clang::LangOptions language;
  clang::Lexer lexer(sources.getLocForStartOfFile(file), language, text.begin(),
                     text.begin() + (text.rfind('\n', offset) + 1), text.end());
  token_list words;
  for (clang::Token word;
       !lexer.LexFromRawLexer(word) && (words.empty() || !word.isAtStartOfLine());)
    words.push_back(word);
  for (clang::Token& word : words)
    if (word.is(tok::raw_identifier) && word.getRawIdentifier() == "long")
      word.setKind(tok::kw_long);
    else if (word.is(tok::raw_identifier) && word.getRawIdentifier() == "double")
      word.setKind(tok::kw_double);
  for (std::size_t at = 0; at < words.size(); ++at)
    if (is_long(words[at]) && name_plain_long(keywords_around(words, at)))
      return words[at].getLocation();
  return {};
}

} // namespace

void narrow_longs(token_list& tokens, clang::Preprocessor& preprocessor) {
  const clang::IdentifierInfo* const kept = preprocessor.getIdentifierInfo(linux_long);
  for (clang::Token& token : tokens)
    if (token.is(tok::identifier) && token.getIdentifierInfo() == kept)
      token.setKind(tok::kw_long);

  linux_code foreign(preprocessor);
  narrowed_file file{tokens, preprocessor};
  llvm::DenseSet<clang::SourceLocation> needless;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    clang::Token& token = tokens[at];
    if (is_long(token) && token.getIdentifierInfo() == kept) {
      rename(token, "long", preprocessor);
    } else if (is_long(token) && name_plain_long(keywords_around(tokens, at)) &&
               !foreign.contains(token)) {
      for (clang::Token& word : keywords_around(tokens, at))
        if (word.is(tok::kw_int))
          needless.insert(word.getLocation());
      rename(token, "int", preprocessor);
      file.longs.insert(token.getLocation());
    } else if (const auto literal = without_long_suffix(token, preprocessor);
               literal && !foreign.contains(token)) {
      respell(token, *literal, preprocessor);
    }
  }
  if (file.longs.empty())
    return;
  std::erase_if(tokens,
                [&](const clang::Token& token) { return needless.contains(token.getLocation()); });
  refuse_type_tests(file);
  drop_twin_declarations(file);
}

void spell_out_linux_longs(clang::Preprocessor& preprocessor) {
  preprocessor.setTokenWatcher(
      [&preprocessor, foreign = linux_code(preprocessor)](const clang::Token& seen) mutable {
        const auto literal = without_long_suffix(seen, preprocessor);
        if ((!literal && !is_long(seen)) ||
            is_in_linux_library(seen.getLocation(), preprocessor.getSourceManager()) ||
            !foreign.contains(seen))
          return;
        // The watcher is handed the printer's own token.
        auto& token = const_cast<clang::Token&>(seen);
        if (literal)
          respell(token, *literal + "i64", preprocessor);
        else
          rename(token, linux_long, preprocessor);
      });
}

std::optional<clang::StoredDiagnostic> advice_on_long(const clang::Diagnostic& message) {
  namespace diag = clang::diag;
  if (!llvm::is_contained<unsigned>(
          {diag::err_redefinition, diag::err_member_redeclared, diag::err_constructor_redeclared,
           diag::err_conv_function_redeclared, diag::err_ovl_diff_return_type,
           diag::err_partial_spec_redeclared, diag::err_duplicate_base_class,
           diag::note_previous_definition, diag::note_previous_declaration,
           diag::note_prev_partial_spec_here},
          message.getID()) ||
      is_in_linux_library(message.getLocation(), message.getSourceManager()))
    return std::nullopt;
  const clang::SourceLocation word =
      long_on_line_of(message.getLocation(), message.getSourceManager());
  if (word.isInvalid())
    return std::nullopt;
  return clang::StoredDiagnostic(
      clang::DiagnosticsEngine::Note, message.getID(),
      "with --msvc-compat, 'long' is the same type as 'int'; keep only one of the two "
      "declarations, or give this one 'long long'",
      clang::FullSourceLoc(word, message.getSourceManager()), {},
      clang::FixItHint::CreateInsertion(word, "long "));
}

} // namespace hcamp::compiler::msvc
