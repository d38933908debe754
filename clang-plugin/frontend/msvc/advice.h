/// \file
/// Tells whoever brings code from Visual C++ what an error means.
#pragma once

#include <clang/Lex/Preprocessor.h>

namespace hcamp::compiler {

/// The notes for this message, if any. It is a message_log::advisor.
std::vector<clang::StoredDiagnostic> visual_cpp_advice(const clang::Diagnostic& message,
                                                       bool is_plain_error,
                                                       const clang::Preprocessor& preprocessor);

} // namespace hcamp::compiler
