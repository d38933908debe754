/// \file
/// The plugin's own messages.
#pragma once

#include <clang/Basic/Diagnostic.h>

namespace hcamp::compiler {

struct remark {
  clang::SourceLocation place;
  std::string text;
};

/// The format takes Clang's `%0` placeholders, which are filled with `<<`.
inline clang::DiagnosticBuilder report(clang::DiagnosticsEngine& diagnostics,
                                       clang::DiagnosticIDs::Level level,
                                       clang::SourceLocation where, llvm::StringRef format) {
  return diagnostics.Report(where, diagnostics.getDiagnosticIDs()->getCustomDiagID(level, format));
}

inline clang::DiagnosticBuilder report_error(clang::DiagnosticsEngine& diagnostics,
                                             clang::SourceLocation where, llvm::StringRef format) {
  return report(diagnostics, clang::DiagnosticIDs::Error, where, format);
}

inline clang::DiagnosticBuilder report_note(clang::DiagnosticsEngine& diagnostics,
                                            clang::SourceLocation where, llvm::StringRef format) {
  return report(diagnostics, clang::DiagnosticIDs::Note, where, format);
}

/// For the kernel pass: repeats a message, at the same place, in the host pass's engine.
void repeat_in(clang::DiagnosticsEngine& host, clang::DiagnosticsEngine::Level level,
               const clang::Diagnostic& message);

} // namespace hcamp::compiler
