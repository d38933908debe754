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

/// For the kernel pass: repeats each message, at the same place, in the host pass's engine.
std::unique_ptr<clang::DiagnosticConsumer> make_relay_to(clang::DiagnosticsEngine& host);

} // namespace hcamp::compiler
