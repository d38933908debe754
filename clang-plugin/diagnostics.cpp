#include "diagnostics.h"

#include <clang/Basic/SourceManager.h>

#include <set>

namespace hcamp::compiler {
namespace {

bool mentions_sides(const clang::Diagnostic& message) {
  const llvm::StringRef format =
      message.getDiags()->getDiagnosticIDs()->getDescription(message.getID());
  return format.contains("__device__") || format.contains("__host__") || format.contains("CUDA");
}

std::string text_of(const clang::Diagnostic& message) {
  llvm::SmallString<128> formatted;
  message.FormatDiagnostic(formatted);
  std::string text(formatted);
  if (!mentions_sides(message))
    return text;
  constexpr std::pair<llvm::StringRef, llvm::StringRef> translations[] = {
      {"__device__, __constant__, __shared__, and __managed__ variables",
       "static variables of restrict(amp) functions"},
      {"__host__ __device__", "restrict(cpu, amp)"},
      {"__device__", "restrict(amp)"},
      {"__host__", "restrict(cpu)"},
      {"CUDA device code", "restrict(amp) code"}};
  for (const auto& [theirs, ours] : translations)
    for (std::size_t at = 0; (at = text.find(theirs, at)) != std::string::npos;)
      text.replace(at, theirs.size(), ours);
  return text;
}

class translator final : public clang::DiagnosticConsumer {
public:
  explicit translator(clang::DiagnosticsEngine& diagnostics)
      : printer_(diagnostics.getClient()), owned_printer_(diagnostics.takeClient()) {
    mirror_counts();
  }

  void BeginSourceFile(const clang::LangOptions& language,
                       const clang::Preprocessor* preprocessor) override {
    printer_->BeginSourceFile(language, preprocessor);
  }
  void EndSourceFile() override {
    printer_->EndSourceFile();
    mirror_counts();
  }
  void finish() override { printer_->finish(); }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& message) override {
    if (mentions_sides(message))
      printer_->HandleDiagnostic(level, clang::Diagnostic(message.getDiags(), text_of(message)));
    else
      printer_->HandleDiagnostic(level, message);
    mirror_counts();
  }

private:
  /// Clang takes its exit status from the outermost consumer.
  void mirror_counts() {
    NumErrors = printer_->getNumErrors();
    NumWarnings = printer_->getNumWarnings();
  }

  clang::DiagnosticConsumer* printer_;
  std::unique_ptr<clang::DiagnosticConsumer> owned_printer_;
};

class relay final : public clang::DiagnosticConsumer {
public:
  explicit relay(clang::DiagnosticsEngine& host) : host_(host) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& message) override {
    DiagnosticConsumer::HandleDiagnostic(level, message);
    const clang::SourceLocation place = place_in_host(message);
    const std::string text = text_of(message);
    // Each instance of a template repeats its faults.
    if (level != clang::DiagnosticsEngine::Note)
      is_repeat_ = !given_.emplace(place, text).second;
    if (!is_repeat_)
      report(host_, static_cast<clang::DiagnosticIDs::Level>(level), place, "%0") << text;
  }

private:
  clang::SourceLocation place_in_host(const clang::Diagnostic& message) const {
    if (message.getLocation().isInvalid())
      return {};
    const clang::SourceManager& theirs = message.getSourceManager();
    clang::SourceManager& ours = host_.getSourceManager();
    const auto [file, offset] = theirs.getDecomposedLoc(theirs.getFileLoc(message.getLocation()));
    if (file == theirs.getMainFileID())
      return ours.getComposedLoc(ours.getMainFileID(), offset);
    const clang::OptionalFileEntryRef entry = theirs.getFileEntryRefForID(file);
    return entry
               ? ours.getComposedLoc(ours.getOrCreateFileID(*entry, clang::SrcMgr::C_User), offset)
               : clang::SourceLocation();
  }

  clang::DiagnosticsEngine& host_;
  std::set<std::pair<clang::SourceLocation, std::string>> given_;
  bool is_repeat_ = false;
};

} // namespace

void speak_dialect(clang::DiagnosticsEngine& diagnostics) {
  diagnostics.setClient(new translator(diagnostics), /*ShouldOwnClient=*/true);
}

std::unique_ptr<clang::DiagnosticConsumer> make_relay_to(clang::DiagnosticsEngine& host) {
  return std::make_unique<relay>(host);
}

} // namespace hcamp::compiler
