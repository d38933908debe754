/// \file
/// Tells whoever brings code from Visual C++ what an error means.
#pragma once

#include <clang/Lex/Preprocessor.h>

namespace hcamp::compiler {

/// The text of a note for this error, or nothing.
llvm::StringRef visual_cpp_advice(const clang::Diagnostic& error,
                                  const clang::Preprocessor& preprocessor);

} // namespace hcamp::compiler
