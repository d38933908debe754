#include "frontend/kernel_pass.h"

#include "frontend/kernel_codegen.h"
#include "frontend/messages/diagnostics.h"
#include "frontend/messages/message_log.h"
#include "frontend/msvc/advice.h"
#include "frontend/overloading/special_members.h"
#include "frontend/rules/amp/check.h"
#include "frontend/rules/captures.h"
#include "frontend/rules/reachable_code.h"
#include "frontend/rules/tile_static.h"
#include "frontend/token_hook.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>

#include <deque>

namespace hcamp::compiler {
namespace {

struct kernel_job {
  clang::CompilerInstance& host;
  llvm::MutableArrayRef<host_kernel> kernels;
  linking::host_variables& variables;
  const options& settings;
  llvm::LLVMContext& context;
  /// Most of the time goes to the standard library's function bodies, which few kernels need. The
  /// first attempt skips them, and clears this if it finds that it should not have.
  bool skips_library_bodies = true;
  bool has_checked_rules = false;
  std::unique_ptr<llvm::Module> result = nullptr;
};

bool lacks_skipped_body(clang::CodeGenerator& generator) {
  return llvm::any_of(*generator.GetModule(), [&](const llvm::Function& function) {
    const auto* const declared = llvm::dyn_cast_or_null<clang::FunctionDecl>(
        function.isDeclaration() ? generator.GetDeclForMangledName(function.getName()) : nullptr);
    return declared != nullptr &&
           llvm::any_of(declared->redecls(), std::mem_fn(&clang::FunctionDecl::hasSkippedBody));
  });
}

class kernel_consumer final : public clang::ASTConsumer {
public:
  kernel_consumer(clang::CompilerInstance& compiler, kernel_job& job)
      : compiler_(compiler), job_(job),
        log_(message_log::install_in(compiler.getPreprocessor(), visual_cpp_advice)) {}

  bool shouldSkipFunctionBody(clang::Decl* function) override {
    const clang::DeclContext* outermost = function->getDeclContext();
    while (!outermost->isTranslationUnit() && !outermost->isStdNamespace())
      outermost = outermost->getParent();
    return outermost->isStdNamespace() && is_library(*function) &&
           !is_marked_amp(*function->getAsFunction());
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    declarations_.insert(declarations_.end(), group.begin(), group.end());
    return true;
  }
  void HandleInlineFunctionDefinition(clang::FunctionDecl* function) override {
    declarations_.push_back(function);
  }
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl* variable) override {
    declarations_.push_back(variable);
  }
  void HandleTagDeclDefinition(clang::TagDecl* declaration) override {
    settle_special_members(compiler_.getSema(), *declaration, job_.settings);
    if (const std::optional<launch_site> site = launch_site::of(*declaration))
      sites_.push_back(*site);
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (!finish_dialect_syntax(compiler_))
      return;
    if (job_.settings.is_amp && !std::exchange(job_.has_checked_rules, true))
      check_rules(context);
    linking::offered_functions offers;
    for (clang::Decl* declaration : declarations_)
      offers.collect(*declaration);
    if ((job_.kernels.empty() && offers.declarations().empty()) || has_failed())
      return;
    // A launch in a template that only the standard library instantiates is missing.
    if (sites_.size() != job_.kernels.size() && std::exchange(job_.skips_library_bodies, false))
      return;
    const std::vector<launch_site> sites = match_kernels();
    const function_set replaced =
        substitute_amp_overloads(compiler_.getSema(), sites, offers.declarations());
    check_tile_static_variables(survey(context), job_.settings);
    if (has_failed())
      return;
    const auto generator = generate_kernel_ir(compiler_, declarations_, replaced, sites, offers,
                                              job_.settings, job_.context);
    if (has_failed() ||
        (lacks_skipped_body(*generator) && std::exchange(job_.skips_library_bodies, false)))
      return;
    job_.variables.bind(
        check_reachable_code(sites, offers.mark(*generator), *generator, context, job_.settings));
    if (has_failed())
      return;
    for (const auto& [kernel, site] : llvm::zip(job_.kernels, sites))
      kernel.interface.entry_symbol = generator->GetMangledName(&site.entry());
    job_.result.reset(generator->ReleaseModule());
  }

private:
  bool has_failed() const {
    return job_.host.getDiagnostics().hasErrorOccurred() ||
           compiler_.getDiagnostics().hasErrorOccurred();
  }

  void check_rules(clang::ASTContext& context) {
    const clang::DiagnosticsEngine& host = job_.host.getDiagnostics();
    if (host.hasErrorOccurred())
      log_.keep_only_refused_calls();
    clang::DiagnosticsEngine& own = compiler_.getDiagnostics();
    own.setIgnoreAllWarnings(host.getIgnoreAllWarnings());
    check_amp_rules(side::amp, compiler_.getSema(), survey(context), sites_, job_.settings, log_);
    own.setIgnoreAllWarnings(true);
  }

  /// This pass's twin of each of the host's kernels.
  std::vector<launch_site> match_kernels() {
    llvm::StringMap<std::deque<launch_site>> by_identity;
    for (const launch_site& site : sites_)
      by_identity[site.identity()].push_back(site);
    std::vector<launch_site> matched;
    for (host_kernel& kernel : job_.kernels) {
      std::deque<launch_site>& twins = by_identity[kernel.site.identity()];
      if (twins.empty()) {
        report_error(job_.host.getDiagnostics(), kernel.site.location(),
                     "this kernel is not launched where __HCC_ACCELERATOR__ is defined, so it has "
                     "no code; move the launch out of the #if");
        continue;
      }
      matched.push_back(twins.front());
      twins.pop_front();
      match_captures(kernel.layout, job_.host.getASTContext(), matched.back(), kernel.interface);
    }
    return matched;
  }

  clang::CompilerInstance& compiler_;
  kernel_job& job_;
  message_log& log_;
  std::vector<clang::Decl*> declarations_;
  std::vector<launch_site> sites_;
};

/// Tells the host pass of each header that this pass reads, so that `-MD` lists it.
class dependency_relay final : public clang::PPCallbacks {
public:
  explicit dependency_relay(clang::Preprocessor& host) : host_(host) {}

  void InclusionDirective(clang::SourceLocation /*hash*/, const clang::Token& /*keyword*/,
                          llvm::StringRef name, bool is_angled, clang::CharSourceRange /*range*/,
                          clang::OptionalFileEntryRef file, llvm::StringRef /*search_path*/,
                          llvm::StringRef /*relative_path*/, const clang::Module* /*module*/,
                          bool /*is_imported*/, clang::SrcMgr::CharacteristicKind kind) override {
    if (clang::PPCallbacks* const listeners = host_.getPPCallbacks())
      listeners->HasInclude({}, name, is_angled, file, kind);
  }

private:
  clang::Preprocessor& host_;
};

class kernel_action final : public clang::ASTFrontendAction {
public:
  explicit kernel_action(kernel_job& job) : job_(job) {}

  bool BeginInvocation(clang::CompilerInstance& compiler) override {
    compiler.getFrontendOpts().SkipFunctionBodies = job_.skips_library_bodies;
    // Clang would refuse it in any lambda, even the host's. No kernel reaches a variadic function.
    compiler.getPreprocessorOpts().addMacroDef(
        "__builtin_va_arg(list, ...)=(*(__typeof__(__VA_ARGS__)*)(list))");
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    install_dialect_syntax(compiler, job_.settings);
    compiler.getLangOpts().CUDAIsDevice = true;
    return std::make_unique<kernel_consumer>(compiler, job_);
  }

private:
  kernel_job& job_;
};

std::shared_ptr<clang::CompilerInvocation> kernel_invocation(clang::CompilerInstance& host) {
  auto invocation = std::make_shared<clang::CompilerInvocation>(host.getInvocation());
  invocation->getLangOpts().CUDA = invocation->getLangOpts().HIPStdPar = false;
  invocation->getLangOpts().GPUExcludeWrongSideOverloads = false;
  invocation->getDependencyOutputOpts() = {};
  invocation->getFrontendOpts().DisableFree = false;
  invocation->getFrontendOpts().TimeTracePath.clear();

  clang::PreprocessorOptions& macros = invocation->getPreprocessorOpts();
  for (const llvm::StringRef name : host_side_macros)
    macros.addMacroUndef(name);
  for (const llvm::StringRef name : kernel_side_macros)
    macros.addMacroDef(name);

  // The host pass has given every warning that is worth giving.
  clang::DiagnosticOptions& diagnostics = invocation->getDiagnosticOpts();
  diagnostics.IgnoreWarnings = true;
  diagnostics.ErrorLimit = 0;
  diagnostics.VerifyDiagnostics = false;
  diagnostics.DiagnosticSerializationFile.clear();
  diagnostics.DiagnosticLogFile.clear();
  return invocation;
}

void attempt(kernel_job& job) {
  kernel_action action(job);
  read_as_kernel_side(job.host, action, *make_relay_to(job.host.getDiagnostics()));
}

} // namespace

void read_as_kernel_side(clang::CompilerInstance& host, clang::FrontendAction& action,
                         clang::DiagnosticConsumer& messages) {
  clang::CompilerInstance compiler;
  compiler.setInvocation(kernel_invocation(host));
  compiler.createDiagnostics(&messages, /*ShouldOwnClient=*/false);
  compiler.setFileManager(&host.getFileManager());
  compiler.createSourceManager(host.getFileManager());
  compiler.createTarget();

  // Standard input or a pipe can be read only once.
  const clang::SourceManager& sources = host.getSourceManager();
  const llvm::MemoryBufferRef text = sources.getBufferOrFake(sources.getMainFileID());
  clang::FrontendInputFile input = host.getFrontendOpts().Inputs.front();
  if (input.getFile() == "-")
    input = clang::FrontendInputFile(text, input.getKind());
  else
    compiler.getSourceManager().overrideFileContents(
        *sources.getFileEntryRefForID(sources.getMainFileID()), text);

  if (action.BeginSourceFile(compiler, input)) {
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<dependency_relay>(host.getPreprocessor()));
    llvm::cantFail(action.Execute());
    action.EndSourceFile();
  }
}

std::unique_ptr<llvm::Module> run_kernel_pass(clang::CompilerInstance& host,
                                              llvm::MutableArrayRef<host_kernel> kernels,
                                              linking::host_variables& variables,
                                              const options& settings, llvm::LLVMContext& context) {
  kernel_job job{host, kernels, variables, settings, context};
  attempt(job);
  if (!job.skips_library_bodies)
    attempt(job);
  return std::move(job.result);
}

} // namespace hcamp::compiler
