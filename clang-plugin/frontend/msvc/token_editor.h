/// \file
/// Collects changes to a file's tokens. Only a renaming acts at once, so positions stay valid.
#pragma once

#include "frontend/syntax/tokens.h"

#include <map>

namespace hcamp::compiler::msvc {

/// Unlike the source, this shows a renaming.
inline std::string spelling_of(const clang::Token& token, const clang::Preprocessor& preprocessor) {
  const clang::IdentifierInfo* const name = token.getIdentifierInfo();
  return name != nullptr ? name->getName().str() : preprocessor.getSpelling(token);
}

class token_editor {
public:
  token_editor(token_list& list, clang::Preprocessor& preprocessor);

  /// Puts code before the token at `at`, and after what was put there earlier.
  void insert(std::size_t at, llvm::StringRef code) { insert(at, lex(code, at)); }
  void insert(std::size_t at, const token_list& code) {
    llvm::append_range(edits_[at].before, code);
  }
  /// Puts code after the token at `at`, and after what was put there earlier.
  void append(std::size_t at, llvm::StringRef code) { append(at, lex(code, at)); }
  void append(std::size_t at, const token_list& code) {
    llvm::append_range(edits_[at].after, code);
  }
  void rename(std::size_t at, llvm::StringRef name);
  /// Also removes what was put around these tokens.
  void remove(std::size_t begin, std::size_t end);

  /// These tokens with the changes so far.
  token_list edited(std::size_t begin, std::size_t end) const;
  /// These tokens without what was put around them, as code.
  std::string text_of(std::size_t begin, std::size_t end) const;

  token_list& tokens;
  clang::Preprocessor& preprocessor;
  /// The positions outside system headers. Each has two tokens before it and one after.
  std::vector<std::size_t> users;

private:
  struct edit {
    token_list before = {};
    token_list after = {};
    bool removes = false;
  };

  token_list lex(llvm::StringRef code, std::size_t at) const;

  std::map<std::size_t, edit> edits_;
};

} // namespace hcamp::compiler::msvc
