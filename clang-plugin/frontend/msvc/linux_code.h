/// \file
/// Tells the code that was written for Linux, where `long` has 64 bits, from a Windows program's
/// own.
#pragma once

#include <clang/Lex/Preprocessor.h>

namespace hcamp::compiler::msvc {

/// Also true in the installed libraries that pkg-config names with -I, which Clang takes for the
/// user's.
bool is_in_linux_library(clang::SourceLocation place, const clang::SourceManager& sources);

class linux_code {
public:
  explicit linux_code(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  /// Whether the token is written in a library, or in a branch of an `#if` that Windows never
  /// took. A token from a macro is written where the macro is defined.
  bool contains(const clang::Token& token);

private:
  std::vector<clang::SourceRange> branches_in(clang::FileID file) const;

  clang::Preprocessor& preprocessor_;
  llvm::DenseMap<clang::FileID, std::vector<clang::SourceRange>> branches_;
};

} // namespace hcamp::compiler::msvc
