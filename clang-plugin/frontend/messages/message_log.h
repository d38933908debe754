/// \file
/// Stands between Clang and whatever prints its messages, and makes them say `restrict(amp)` where
/// they would say `__device__`. From the first error on it holds them back until the file is done,
/// since the notes that lead to a kernel are known only then. A static_assert of our
/// headers is moved to the line of the user's that caused it, and a known mistake gets its remedy.
#pragma once

#include "frontend/ast/declarations.h"
#include "frontend/messages/diagnostics.h"
#include "frontend/messages/mistakes.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace hcamp::compiler {

/// One of Clang's errors that say, in many wordings, that a function is on the other side.
struct refused_call {
  side caller;
  clang::SourceLocation place;
  clang::SourceLocation callee_place;
  std::vector<remark> instantiations;
};

class message_log final : public clang::DiagnosticConsumer {
public:
  /// Gives notes to add to a message. `is_plain_error` is false for what the log rewords.
  using advisor = std::vector<clang::StoredDiagnostic> (*)(const clang::Diagnostic& message,
                                                           bool is_plain_error,
                                                           const clang::Preprocessor& preprocessor);

  /// Takes over from the engine's consumer. The log lives as long as the process.
  static message_log& install_in(clang::CompilerInstance& compiler, bool is_amp, advisor advice);

  /// Removes them from the log, for the caller to report again.
  std::vector<refused_call> take_refused_calls();
  /// Clang has a few of C++ AMP's rules too, but applies them to some functions only.
  void drop_errors_that_rules_repeat();
  /// For a pass whose other errors an earlier pass has given.
  void keep_only_refused_calls();
  /// Passes on what is held, and holds nothing more.
  void release();

  void BeginSourceFile(const clang::LangOptions& language,
                       const clang::Preprocessor* preprocessor) override;
  void EndSourceFile() override;
  void finish() override { printer_->finish(); }
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& message) override;

private:
  /// An error or a warning, and then its notes.
  struct entry {
    std::vector<clang::StoredDiagnostic> messages = {};
    std::optional<side> refused_caller = {};
    std::optional<std::string> complaint = {}; ///< Of a static_assert in our headers.
    whereabouts where = {};
  };

  message_log(clang::CompilerInstance& compiler, bool is_amp, advisor advice);
  entry start_entry(const clang::Diagnostic& message) const;
  void add_remedy(entry& error) const;
  void move_to_users_line(entry& error) const;
  void mirror_counts();

  const clang::CompilerInstance& compiler_;
  bool is_amp_;
  advisor advice_;
  clang::DiagnosticsEngine& diagnostics_;
  clang::DiagnosticConsumer* printer_;
  std::unique_ptr<clang::DiagnosticConsumer> owned_printer_;
  std::vector<entry> held_;
  bool is_released_ = false;
};

} // namespace hcamp::compiler
