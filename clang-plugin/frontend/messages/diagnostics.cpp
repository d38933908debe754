#include "frontend/messages/diagnostics.h"

#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>

namespace hcamp::compiler {
namespace {

clang::SourceLocation same_place(clang::SourceLocation place, const clang::SourceManager& theirs,
                                 clang::SourceManager& ours) {
  const auto [file, offset] = theirs.getDecomposedLoc(theirs.getFileLoc(place));
  if (file == theirs.getMainFileID())
    return ours.getComposedLoc(ours.getMainFileID(), offset);
  clang::OptionalFileEntryRef entry = theirs.getFileEntryRefForID(file);
  if (entry)
    entry = ours.getFileManager().getOptionalFileRef(entry->getName());
  return entry ? ours.getComposedLoc(ours.getOrCreateFileID(*entry, clang::SrcMgr::C_User), offset)
               : clang::SourceLocation();
}

} // namespace

void repeat_in(clang::DiagnosticsEngine& host, clang::DiagnosticsEngine::Level level,
               const clang::Diagnostic& message) {
  llvm::SmallString<128> text;
  message.FormatDiagnostic(text);
  const auto in_host = [&](clang::SourceLocation place) {
    return place.isValid() ? same_place(place, message.getSourceManager(), host.getSourceManager())
                           : place;
  };
  const auto move = [&](clang::CharSourceRange& range) {
    range.setBegin(in_host(range.getBegin()));
    range.setEnd(in_host(range.getEnd()));
  };
  std::vector<clang::FixItHint> edits = message.getFixItHints();
  for (clang::FixItHint& edit : edits) {
    move(edit.RemoveRange);
    move(edit.InsertFromRange);
  }
  report(host, static_cast<clang::DiagnosticIDs::Level>(level), in_host(message.getLocation()),
         "%0")
      << text << llvm::ArrayRef(edits);
}

} // namespace hcamp::compiler
