/// \file
/// Small helpers for reading and making tokens.
#pragma once

#include <clang/Lex/Preprocessor.h>

#include <vector>

namespace hcamp::compiler {

/// A whole preprocessed translation unit, which ends with an eof token.
using token_list = std::vector<clang::Token>;

inline bool is_name(const clang::Token& token, llvm::StringRef name) {
  return token.is(clang::tok::identifier) && token.getIdentifierInfo()->getName() == name;
}

inline bool names_dialect(const clang::Token& token) {
  return is_name(token, "concurrency") || is_name(token, "Concurrency") || is_name(token, "hc");
}

/// Whether the attribute that a restriction has become starts here. `side` is "host" or "device".
inline bool is_side_attribute(const token_list& tokens, std::size_t at, llvm::StringRef side) {
  return at + 3 < tokens.size() && tokens[at].is(clang::tok::kw___attribute) &&
         is_name(tokens[at + 3], side);
}

inline bool is_opener(const clang::Token& token) {
  return token.isOneOf(clang::tok::l_paren, clang::tok::l_square, clang::tok::l_brace);
}

inline bool is_closer(const clang::Token& token) {
  return token.isOneOf(clang::tok::r_paren, clang::tok::r_square, clang::tok::r_brace);
}

/// The bracket that closes the one at `opener`, or the last token if there is none.
inline std::size_t closer_of(const token_list& tokens, std::size_t opener) {
  std::size_t at = opener;
  for (int depth = 1; depth > 0 && at + 1 < tokens.size();) {
    ++at;
    depth += int{is_opener(tokens[at])} - int{is_closer(tokens[at])};
  }
  return at;
}

/// The bracket that opens the one at `closer`, or the first token if there is none.
inline std::size_t opener_of(const token_list& tokens, std::size_t closer) {
  std::size_t at = closer;
  for (int depth = 1; depth > 0 && at > 0;) {
    --at;
    depth += int{is_closer(tokens[at])} - int{is_opener(tokens[at])};
  }
  return at;
}

inline clang::Token make_token(clang::tok::TokenKind kind, clang::SourceLocation where) {
  clang::Token token;
  token.startToken();
  token.setKind(kind);
  token.setLocation(where);
  token.setLength(1);
  return token;
}

/// An identifier or a keyword.
inline clang::Token make_name(clang::Preprocessor& preprocessor, llvm::StringRef name,
                              clang::SourceLocation where) {
  clang::IdentifierInfo* const identifier = preprocessor.getIdentifierInfo(name);
  clang::Token token = make_token(identifier->getTokenID(), where);
  token.setIdentifierInfo(identifier);
  return token;
}

/// Turns an identifier or a keyword into another.
inline void rename(clang::Token& token, llvm::StringRef name, clang::Preprocessor& preprocessor) {
  token.setIdentifierInfo(preprocessor.getIdentifierInfo(name));
  token.setKind(token.getIdentifierInfo()->getTokenID());
}

/// Gives a token another text.
inline void respell(clang::Token& token, llvm::StringRef text, clang::Preprocessor& preprocessor) {
  const clang::SourceLocation place = token.getLocation();
  token.clearFlag(clang::Token::NeedsCleaning);
  preprocessor.CreateString(text, token, place, place);
}

} // namespace hcamp::compiler
