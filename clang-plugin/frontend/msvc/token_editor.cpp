#include "frontend/msvc/token_editor.h"

#include "frontend/msvc/linux_code.h"

namespace hcamp::compiler::msvc {

token_editor::token_editor(token_list& list, clang::Preprocessor& preprocessor)
    : tokens(list), preprocessor(preprocessor) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  for (std::size_t at = 2; at + 1 < tokens.size(); ++at)
    if (!is_in_linux_library(tokens[at].getLocation(), sources))
      users.push_back(at);
}

token_list token_editor::lex(llvm::StringRef code, std::size_t at) const {
  namespace tok = clang::tok;
  // Clang keeps the copy for as long as the tokens point into it.
  clang::Token token = make_token(tok::string_literal, {});
  preprocessor.CreateString(code, token);
  const char* const text = token.getLiteralData();
  clang::Lexer lexer(token.getLocation(), preprocessor.getLangOpts(), text, text,
                     text + code.size());
  token_list result;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
    if (token.is(tok::raw_identifier))
      preprocessor.LookUpIdentifierInfo(token);
    // The parser tells the tokens that it has looked ahead at by their locations.
    const clang::SourceLocation place = tokens[at].getLocation();
    token.setLocation(preprocessor.getSourceManager().createExpansionLoc(token.getLocation(), place,
                                                                         place, token.getLength()));
    result.push_back(token);
  }
  return result;
}

void token_editor::rename(std::size_t at, llvm::StringRef name) {
  compiler::rename(tokens[at], name, preprocessor);
}

void token_editor::remove(std::size_t begin, std::size_t end) {
  for (std::size_t at = begin; at < end; ++at)
    edits_[at] = {.removes = true};
}

token_list token_editor::edited(std::size_t begin, std::size_t end) const {
  token_list result;
  for (const auto& [at, change] :
       llvm::make_range(edits_.lower_bound(begin), edits_.lower_bound(end))) {
    result.insert(result.end(), tokens.begin() + begin, tokens.begin() + at);
    llvm::append_range(result, change.before);
    if (!change.removes)
      result.push_back(tokens[at]);
    llvm::append_range(result, change.after);
    begin = at + 1;
  }
  result.insert(result.end(), tokens.begin() + begin, tokens.begin() + end);
  return result;
}

std::string token_editor::text_of(std::size_t begin, std::size_t end) const {
  std::string text;
  for (std::size_t at = begin; at < end; ++at)
    if (!tokens[at].isAnnotation())
      text += (at == begin ? "" : " ") + spelling_of(tokens[at], preprocessor);
  return text;
}

} // namespace hcamp::compiler::msvc
