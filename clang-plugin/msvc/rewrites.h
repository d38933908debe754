/// \file
/// The token rewrites of `--msvc-compat`. Each leaves system headers as they are.
#pragma once

#include "syntax/tokens.h"

#include <map>

namespace hcamp::compiler::msvc {

/// Tokens are changed in place. Insertions wait until the end, so that positions stay valid.
class token_editor {
public:
  token_editor(token_list& list, clang::Preprocessor& preprocessor);

  /// Puts the tokens of `code` before the one at `at`.
  void insert(std::size_t at, llvm::StringRef code);
  void rename(std::size_t at, llvm::StringRef name);
  void remove(std::size_t at);
  void apply_insertions();

  token_list& tokens;
  clang::Preprocessor& preprocessor;
  /// The positions outside system headers. Each has two tokens before it and one after.
  std::vector<std::size_t> users;

private:
  std::map<std::size_t, token_list> insertions_;
};

/// `void main` and `wmain` get another name, and a `main` that calls them.
void rewrite_entry_point(token_editor& file);

/// `std::exception` takes a text, and keeps it when it is caught by value.
void rewrite_exceptions(token_editor& file);

/// Calls of `system` and `wprintf` go to the prelude's, formats lose Microsoft's sizes, and the
/// macros `min` and `max` are undone where they would break the code.
void rewrite_library_calls(token_editor& file);

/// Adds a missing `template` or `typename`, and reads `for each (T x in xs)` and `unsigned int(x)`.
void rewrite_statements(token_editor& file);

} // namespace hcamp::compiler::msvc
