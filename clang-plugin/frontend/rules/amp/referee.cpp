#include "frontend/rules/amp/referee.h"

#include "frontend/ast/declarations.h"
#include "frontend/messages/diagnostics.h"
#include "frontend/rules/kernel_paths.h"

#include <clang/Basic/SourceManager.h>

namespace hcamp::compiler {
namespace {

struct rule_text {
  llvm::StringLiteral name;
  bool is_tolerable;
  llvm::StringLiteral message;
  llvm::StringLiteral cure;
};

constexpr rule_text rule_texts[] = {
#define RULE(name, is_tolerable, message, cure) {#name, is_tolerable, message, cure},
#include "frontend/rules/amp/rules.def"
#undef RULE
};

} // namespace

void referee::refuse(const violation& found) {
  const rule_text& text = rule_texts[static_cast<int>(found.broken)];
  const bool is_tolerated = text.is_tolerable && settings_.is_permissive;
  const clang::SourceManager& sources = diagnostics_.getSourceManager();
  const clang::SourceLocation place = sources.getFileLoc(found.place);
  if ((is_tolerated && diagnostics_.getIgnoreAllWarnings()) ||
      !refused_lines_
           .emplace(found.broken, sources.getFileID(place), sources.getSpellingLineNumber(place))
           .second)
    return;

  std::string name = text.name.str();
  std::ranges::replace(name, '_', '-');
  const llvm::ArrayRef<clang::FixItHint> edits = found.edits;
  const llvm::ArrayRef<clang::FixItHint> none;
  report(diagnostics_, is_tolerated ? clang::DiagnosticIDs::Warning : clang::DiagnosticIDs::Error,
         found.place, (text.message + " [amp-" + name + "]").str())
      << found.subject << found.detail << (found.edits_are_safe ? edits : none);
  for (const remark& step : found.remarks)
    report_note(diagnostics_, step.place, "%0") << step.text;
  if (found.has_cure)
    report_note(diagnostics_, found.cure_place.isValid() ? found.cure_place : found.place,
                text.cure)
        << (found.edits_are_safe ? none : edits);
  if (found.within == nullptr)
    return;
  if (found.within->getPointOfInstantiation().isValid() &&
      !is_library(found.within->getPointOfInstantiation(), sources) &&
      !clang::isLambdaCallOperator(found.within))
    report_note(diagnostics_, found.within->getPointOfInstantiation(), "in %0, first used here")
        << quoted_name(*found.within);
  if (paths_ != nullptr)
    paths_->lead_back_from(*found.within);
}

} // namespace hcamp::compiler
