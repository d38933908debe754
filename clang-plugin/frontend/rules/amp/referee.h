/// \file
/// Reports violations of the rules in rules.def.
#pragma once

#include "frontend/messages/diagnostics.h"
#include "ir/options.h"

#include <clang/Basic/Diagnostic.h>

#include <set>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace hcamp::compiler {

class kernel_paths;

enum class rule {
#define RULE(name, is_tolerable, message, cure) name,
#include "frontend/rules/amp/rules.def"
#undef RULE
};

struct violation {
  rule broken;
  clang::SourceLocation place;
  std::string subject = {};
  std::string detail = {};
  const clang::FunctionDecl* within = nullptr;
  /// How the subject leads to what is at fault.
  std::vector<remark> remarks = {};
  /// Where the cure applies, if not at `place`.
  clang::SourceLocation cure_place = {};
  bool has_cure = true;
  std::vector<clang::FixItHint> edits = {};
  /// The edits keep the program's meaning, so `-fixit` may apply them.
  bool edits_are_safe = false;
};

class referee {
public:
  /// `paths`, if given, supplies the notes that lead back to a kernel.
  referee(clang::DiagnosticsEngine& diagnostics, const options& settings,
          const kernel_paths* paths = nullptr)
      : diagnostics_(diagnostics), settings_(settings), paths_(paths) {}

  /// Says nothing if the line has been refused for that rule before, as in another instance of
  /// its template.
  void refuse(const violation& found);
  const options& settings() const { return settings_; }

private:
  clang::DiagnosticsEngine& diagnostics_;
  const options& settings_;
  const kernel_paths* paths_;
  std::set<std::tuple<rule, clang::FileID, unsigned>> refused_lines_;
};

} // namespace hcamp::compiler
