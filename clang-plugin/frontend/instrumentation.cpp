#include "frontend/instrumentation.h"

#include "frontend/linkage/file_tag.h"
#include "frontend/messages/diagnostics.h"
#include "instrumentation/counters.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>

namespace clang::CodeGen {

/// Clang's library exports this, but its header is not installed.
class CoverageMappingModuleGen {
public:
  static CoverageSourceInfo* setUpCoverageCallbacks(Preprocessor& preprocessor);
};

} // namespace clang::CodeGen

namespace hcamp::compiler {
namespace {

using token_callback = llvm::unique_function<void(const clang::Token&)>;

/// The preprocessor has room for one, and no function that gives it. An explicit instantiation may
/// name a private member.
token_callback& watcher_of(clang::Preprocessor& preprocessor);
template <auto Member> struct watcher_access {
  friend token_callback& watcher_of(clang::Preprocessor& preprocessor) {
    return preprocessor.*Member;
  }
};
template struct watcher_access<&clang::Preprocessor::OnToken>;

/// Kernels have no virtual functions, and their pointers to functions are numbers.
clang::SanitizerMask kernels_sanitizers(const clang::LangOptions& language) {
  using kind = clang::SanitizerKind;
  return language.Sanitize.Mask & ~(kind::Vptr | kind::Function) &
         (kind::Address | kind::Thread | kind::Undefined | kind::Integer |
          kind::ImplicitConversion | kind::Nullability | kind::FloatDivideByZero);
}

bool counts_arcs(const clang::CodeGenOptions& code) {
  return !code.CoverageNotesFile.empty() || !code.CoverageDataFile.empty();
}

} // namespace

bool is_debugged(const clang::CodeGenOptions& code, const options& settings) {
  return !settings.checks_kernels && !settings.optimises && code.hasReducedDebugInfo();
}

bool is_instrumented(const clang::CompilerInstance& compiler, const options& settings) {
  const clang::LangOptions& language = compiler.getLangOpts();
  const clang::CodeGenOptions& code = compiler.getCodeGenOpts();
  return settings.allows_instrumentation && !settings.checks_kernels &&
         (kernels_sanitizers(language) || code.CoverageMapping || counts_arcs(code) ||
          language.getSignedOverflowBehavior() == clang::LangOptions::SOB_Trapping);
}

void request_instrumentation(const clang::CodeGenOptions& host, clang::LangOptions& language,
                             clang::CodeGenOptions& code) {
  language.Sanitize.Mask = kernels_sanitizers(language);
  code.SanitizeRecover = host.SanitizeRecover;
  code.SanitizeTrap = host.SanitizeTrap;
  code.SanitizeMinimalRuntime = host.SanitizeMinimalRuntime;
  code.EmitCheckPathComponentsToStrip = host.EmitCheckPathComponentsToStrip;
  if (!host.CoverageMapping)
    return;
  code.setProfileInstr(clang::CodeGenOptions::ProfileClangInstr);
  code.CoverageMapping = true;
  code.MCDCCoverage = host.MCDCCoverage;
  code.MCDCMaxConds = host.MCDCMaxConds;
  code.MCDCMaxTVs = host.MCDCMaxTVs;
  code.MainFileName = host.MainFileName;
  code.CoverageCompilationDir = host.CoverageCompilationDir;
  code.CoveragePrefixMap = host.CoveragePrefixMap;
}

void request_hardening(const clang::CodeGenOptions& host, clang::CodeGenOptions& code) {
  code.SSPBufferSize = host.SSPBufferSize;
  code.StackClashProtector = host.StackClashProtector;
  code.CFProtectionBranch = host.CFProtectionBranch;
  code.CFProtectionReturn = host.CFProtectionReturn;
  code.setZeroCallUsedRegs(host.getZeroCallUsedRegs());
  code.InstrumentForProfiling = host.InstrumentForProfiling;
  // Without optimisation, the host has frame pointers that nobody asked for.
  if (host.OptimizationLevel > 0 || host.InstrumentForProfiling)
    code.setFramePointer(host.getFramePointer());
}

void warn_of_host_only_options(clang::CompilerInstance& host, clang::SourceLocation kernel) {
  if (host.getDiagnosticOpts().IgnoreWarnings)
    return;
  for (llvm::StringRef argument : host.getFrontendOpts().PluginArgs["hcamp"])
    if (argument.consume_front(host_only_notice))
      report(host.getDiagnostics(), clang::DiagnosticIDs::Warning, kernel, "%0") << argument;
}

void add_counters(llvm::Module& module, clang::CompilerInstance& host) {
  clang::CodeGenOptions& code = host.getCodeGenOpts();
  const std::string tag = linking::file_tag(host.getSourceManager(), host.getLangOpts());
  if (code.CoverageMapping)
    code.PassBuilderCallbacks.push_back(count_regions(module, tag));
  if (counts_arcs(code))
    code.PassBuilderCallbacks.push_back(count_arcs(module, tag));
}

void watch_parsers_tokens(clang::Preprocessor& preprocessor, token_callback watcher) {
  if (!watcher_of(preprocessor))
    return preprocessor.setTokenWatcher(std::move(watcher));
  preprocessor.setTokenWatcher([&preprocessor, coverage = std::move(watcher_of(preprocessor)),
                                watcher = std::move(watcher),
                                counted = preprocessor.getTokenCount(),
                                is_lexed = false](const clang::Token& token) mutable {
    // The parser then gets the rewritten file, which coverage must not take for more source.
    if (!is_lexed)
      coverage(token);
    if (counted == preprocessor.getTokenCount())
      return;
    counted = preprocessor.getTokenCount();
    is_lexed |= token.is(clang::tok::eof);
    watcher(token);
  });
}

clang::CoverageSourceInfo* note_skipped_source(clang::CompilerInstance& compiler) {
  using generator = clang::CodeGen::CoverageMappingModuleGen;
  return compiler.getCodeGenOpts().CoverageMapping
             ? generator::setUpCoverageCallbacks(compiler.getPreprocessor())
             : nullptr;
}

} // namespace hcamp::compiler
