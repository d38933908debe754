/// \file
/// A file's tokens after its own `long` has become `int`.
#pragma once

#include "frontend/msvc/token_editor.h"

#include <llvm/ADT/DenseSet.h>

namespace hcamp::compiler::msvc {

struct narrowed_file {
  token_list& tokens;
  clang::Preprocessor& preprocessor;
  llvm::DenseSet<clang::SourceLocation> longs = {}; ///< The place of each `int` that was a `long`.

  bool was_long(std::size_t at) const { return longs.contains(tokens[at].getLocation()); }

  /// The same for `unsigned` and `unsigned int`.
  std::string text_of(std::size_t begin, std::size_t end) const {
    namespace tok = clang::tok;
    std::string text;
    for (std::size_t at = begin; at < end; ++at) {
      const clang::Token& token = tokens[at];
      if (token.isAnnotation()) // A pragma, which matches no other.
        text += std::to_string(at);
      else if (token.isNot(tok::kw_int) || (tokens[at + 1].isNot(tok::kw_unsigned) &&
                                            (at == 0 || tokens[at - 1].isNot(tok::kw_unsigned))))
        text += spelling_of(token, preprocessor) + ' ';
    }
    return text;
  }
};

/// The overloads and specialisations for `int` and `long` now collide. Where a function or template
/// repeats an earlier one of its class or namespace word for word, this drops it.
void drop_twin_declarations(narrowed_file& file);

/// Refuses code that tells `long` from `int` by `typeid`, `is_same` or a specialisation for just
/// one of them. It would quietly take the other's way.
void refuse_type_tests(const narrowed_file& file);

} // namespace hcamp::compiler::msvc
