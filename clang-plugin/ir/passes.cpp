#include "ir/passes.h"

#include "ir/effort.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TimeProfiler.h>

namespace hcamp::compiler {
namespace {

struct pass_entry {
  llvm::StringLiteral name;
  llvm::StringLiteral purpose;
  bool is_optional;
};

constexpr pass_entry all_passes[] = {
#define NEEDED(name, purpose) {#name, purpose, false},
#define OPTIONAL(name, purpose) {#name, purpose, true},
#include "ir/passes.def"
};

/// An option of LLVM's, since the passes that it concerns lie too deep to be handed settings.
class pass_list : public llvm::cl::list<pass> {
public:
  pass_list(llvm::StringRef option, bool takes_needed) : list(option, llvm::cl::CommaSeparated) {
    for (const auto& [number, entry] : llvm::enumerate(all_passes))
      if (takes_needed || entry.is_optional)
        getParser().addLiteralOption(entry.name, static_cast<pass>(number), entry.purpose);
  }
};

const pass_list printed_passes("hcamp-print-after", true);
const pass_list skipped_passes("hcamp-skip-pass", false);

} // namespace

llvm::StringRef name_of(pass which) { return all_passes[static_cast<unsigned>(which)].name; }

bool is_enabled(pass which) {
  return !llvm::is_contained(skipped_passes, which) &&
         (current_effort() == effort::full || which == pass::optimise ||
          !all_passes[static_cast<unsigned>(which)].is_optional);
}

bool is_printed(pass which) { return llvm::is_contained(printed_passes, which); }

bool prints_any_pass() { return !printed_passes.empty(); }

void run(pass which, const llvm::Module& module, llvm::function_ref<void()> work) {
  if (is_enabled(which)) {
    const llvm::TimeTraceScope timing("hcamp " + name_of(which).str());
    work();
  }
  if (is_printed(which))
    llvm::errs() << "; after " << name_of(which) << '\n' << module;
}

} // namespace hcamp::compiler
