#include "frontend/messages/diagnostics.h"

#include <clang/Basic/SourceManager.h>

namespace hcamp::compiler {
namespace {

class relay final : public clang::DiagnosticConsumer {
public:
  explicit relay(clang::DiagnosticsEngine& host) : host_(host) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& message) override {
    DiagnosticConsumer::HandleDiagnostic(level, message);
    llvm::SmallString<128> text;
    message.FormatDiagnostic(text);
    const clang::SourceManager* const sources =
        message.hasSourceManager() ? &message.getSourceManager() : nullptr;
    const auto move = [&](clang::CharSourceRange& range) {
      range.setBegin(place_in_host(range.getBegin(), sources));
      range.setEnd(place_in_host(range.getEnd(), sources));
    };
    std::vector<clang::FixItHint> edits = message.getFixItHints();
    for (clang::FixItHint& edit : edits) {
      move(edit.RemoveRange);
      move(edit.InsertFromRange);
    }
    report(host_, static_cast<clang::DiagnosticIDs::Level>(level),
           place_in_host(message.getLocation(), sources), "%0")
        << text << llvm::ArrayRef(edits);
  }

private:
  clang::SourceLocation place_in_host(clang::SourceLocation place,
                                      const clang::SourceManager* sources) const {
    if (place.isInvalid())
      return {};
    const clang::SourceManager& theirs = *sources;
    clang::SourceManager& ours = host_.getSourceManager();
    const auto [file, offset] = theirs.getDecomposedLoc(theirs.getFileLoc(place));
    if (file == theirs.getMainFileID())
      return ours.getComposedLoc(ours.getMainFileID(), offset);
    const clang::OptionalFileEntryRef entry = theirs.getFileEntryRefForID(file);
    return entry
               ? ours.getComposedLoc(ours.getOrCreateFileID(*entry, clang::SrcMgr::C_User), offset)
               : clang::SourceLocation();
  }

  clang::DiagnosticsEngine& host_;
};

} // namespace

std::unique_ptr<clang::DiagnosticConsumer> make_relay_to(clang::DiagnosticsEngine& host) {
  return std::make_unique<relay>(host);
}

} // namespace hcamp::compiler
