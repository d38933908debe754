#include "frontend/kernel_pass.h"

#include "frontend/instrumentation.h"
#include "frontend/kernel_codegen.h"
#include "frontend/messages/diagnostics.h"
#include "frontend/messages/message_log.h"
#include "frontend/msvc/advice.h"
#include "frontend/overloading/marked_functors.h"
#include "frontend/overloading/special_members.h"
#include "frontend/precompiled/attachments.h"
#include "frontend/precompiled/outline.h"
#include "frontend/rules/amp/check.h"
#include "frontend/rules/captures.h"
#include "frontend/rules/reachable_code.h"
#include "frontend/rules/tile_static.h"
#include "frontend/token_hook.h"

#include <clang/Basic/Stack.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTWriter.h>

#include <deque>

namespace hcamp::compiler {
namespace {

struct kernel_job {
  /// Waits until the host pass stands still, and gives null if it has no use for this one.
  const host_findings* await_host() const { return findings.get(); }

  clang::CompilerInstance& host; ///< Not to be touched before `await_host`.
  std::shared_future<const host_findings*> findings;
  const options& settings;
  /// Most of the time goes to the standard library's function bodies, which few kernels need. The
  /// first attempt skips them, and clears this if it finds that it should not have.
  bool skips_library_bodies = true;
  bool has_checked_rules = false;
  std::unique_ptr<llvm::Module> result = nullptr;
  std::shared_ptr<clang::PCHBuffer> precompiled_header = nullptr;
};

bool lacks_skipped_body(clang::CodeGenerator& generator) {
  return llvm::any_of(*generator.GetModule(), [&](const llvm::Function& function) {
    const auto* const declared = llvm::dyn_cast_or_null<clang::FunctionDecl>(
        function.isDeclaration() ? generator.GetDeclForMangledName(function.getName()) : nullptr);
    return declared != nullptr &&
           llvm::any_of(declared->redecls(), std::mem_fn(&clang::FunctionDecl::hasSkippedBody));
  });
}

bool lacks_loaded_code(clang::CodeGenerator& generator) {
  return llvm::any_of(generator.GetModule()->global_objects(), [&](const llvm::GlobalObject& used) {
    const clang::Decl* const declared =
        used.isDeclaration() ? generator.GetDeclForMangledName(used.getName()) : nullptr;
    const auto* const variable = llvm::dyn_cast_or_null<clang::VarDecl>(declared);
    return variable != nullptr ? variable->getAnyInitializer() != nullptr
                               : declared != nullptr && declared->hasBody();
  });
}

class kernel_consumer final : public clang::ASTConsumer {
public:
  kernel_consumer(clang::CompilerInstance& compiler, kernel_job& job)
      : compiler_(compiler), job_(job),
        log_(message_log::install_in(compiler, job.settings.is_amp, visual_cpp_advice)) {
    install_dialect_syntax(compiler, job.settings, [this](const token_list& /*tokens*/) {
      precompiled::replay_outline(compiler_, *this);
    });
    compiler.getLangOpts().CUDAIsDevice = true;
  }

  bool shouldSkipFunctionBody(clang::Decl* function) override {
    const clang::DeclContext* outermost = function->getDeclContext();
    while (!outermost->isTranslationUnit() && !outermost->isStdNamespace())
      outermost = outermost->getParent();
    return outermost->isStdNamespace() && is_library(*function) &&
           !is_marked_amp(*function->getAsFunction());
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    declarations_.insert(declarations_.end(), group.begin(), group.end());
    for (clang::Decl* declaration : group)
      additions_.note(*declaration);
    return true;
  }
  void HandleInlineFunctionDefinition(clang::FunctionDecl* function) override {
    declarations_.push_back(function);
  }
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl* variable) override {
    HandleTopLevelDecl(clang::DeclGroupRef(variable));
  }
  void HandleTagDeclDefinition(clang::TagDecl* declaration) override {
    additions_.note(*declaration);
    settle_special_members(compiler_.getSema(), *declaration, job_.settings);
    answer_about_marks(*declaration);
    if (const std::optional<launch_site> site = launch_site::of(*declaration))
      sites_.push_back(*site);
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    const bool uses_dialect = finish_dialect_syntax(compiler_);
    const host_findings* const host = job_.await_host();
    if (!uses_dialect || host == nullptr)
      return;
    additions_.limit_walks(compiler_);
    if (job_.settings.is_amp && !std::exchange(job_.has_checked_rules, true))
      check_rules(context);
    if (precompiled::is_being_made(compiler_))
      finish_header(survey(context));
    else
      generate(*host, context);
  }

private:
  void finish_header(const survey& code) {
    check_tile_static_variables(code, job_.settings);
    precompiled::write_outline(compiler_, code);
    reset_dialect_options(compiler_.getLangOpts());
  }

  void generate(const host_findings& host, clang::ASTContext& context) {
    linking::offered_functions offers;
    for (clang::Decl* declaration : std::vector(declarations_))
      offers.collect(*declaration);
    if ((host.kernels.empty() && offers.declarations().empty()) || has_failed())
      return;
    // A launch in a template that only the standard library instantiates is missing.
    if (sites_.size() != host.kernels.size() && std::exchange(job_.skips_library_bodies, false))
      return;
    const std::vector<launch_site> sites = match_kernels(host.kernels);
    const function_set replaced =
        substitute_amp_overloads(compiler_.getSema(), sites, offers.declarations());
    check_tile_static_variables(survey(context), job_.settings);
    if (has_failed())
      return;
    // Generating code may load definitions from a precompiled header, which it then lacks.
    std::unique_ptr<clang::CodeGenerator> generator;
    std::vector<clang::Decl*> known;
    do {
      known = declarations_;
      generator = generate_kernel_ir(compiler_, known, replaced, sites, offers, job_.settings,
                                     skipped_source_, host.context);
    } while (!has_failed() && declarations_.size() > known.size() && lacks_loaded_code(*generator));
    if (has_failed() ||
        (lacks_skipped_body(*generator) && std::exchange(job_.skips_library_bodies, false)))
      return;
    host.variables.bind(
        check_reachable_code(sites, offers.mark(*generator), *generator, context, job_.settings));
    if (has_failed())
      return;
    for (const auto& [kernel, site] : llvm::zip(host.kernels, sites))
      kernel.interface.entry_symbol = generator->GetMangledName(&site.entry());
    job_.result.reset(generator->ReleaseModule());
  }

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
  std::vector<launch_site> match_kernels(llvm::MutableArrayRef<host_kernel> kernels) {
    llvm::StringMap<std::deque<launch_site>> by_identity;
    for (const launch_site& site : sites_)
      by_identity[site.identity()].push_back(site);
    std::vector<launch_site> matched;
    for (host_kernel& kernel : kernels) {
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
  precompiled::additions additions_;
  clang::CoverageSourceInfo* skipped_source_ = note_skipped_source(compiler_);
};

/// Holds a message back until the host pass can take it.
class patient_relay final : public clang::DiagnosticConsumer {
public:
  explicit patient_relay(const kernel_job& job) : job_(job) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& message) override {
    DiagnosticConsumer::HandleDiagnostic(level, message);
    if (job_.await_host() != nullptr)
      repeat_in(job_.host.getDiagnostics(), level, message);
  }

private:
  const kernel_job& job_;
};

class kernel_action final : public clang::ASTFrontendAction {
public:
  explicit kernel_action(kernel_job& job) : job_(job) {}

  bool BeginInvocation(clang::CompilerInstance& compiler) override {
    is_precompiling_ = precompiled::is_being_made(compiler);
    compiler.getFrontendOpts().SkipFunctionBodies = job_.skips_library_bodies && !is_precompiling_;
    // Clang would refuse it in any lambda, even the host's. No kernel reaches a variadic function.
    compiler.getPreprocessorOpts().addMacroDef(
        "__builtin_va_arg(list, ...)=(*(__typeof__(__VA_ARGS__)*)(list))");
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<kernel_consumer>(compiler, job_));
    if (!is_precompiling_)
      return std::move(consumers.front());
    job_.precompiled_header = std::make_shared<clang::PCHBuffer>();
    consumers.push_back(std::make_unique<clang::PCHGenerator>(
        compiler.getPreprocessor(), compiler.getModuleCache(), /*OutputFile=*/"", /*isysroot=*/"",
        job_.precompiled_header, std::nullopt, /*AllowASTWithErrors=*/false,
        +compiler.getFrontendOpts().IncludeTimestamps));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  clang::TranslationUnitKind getTranslationUnitKind() override {
    return is_precompiling_ ? clang::TU_Prefix : clang::TU_Complete;
  }

private:
  kernel_job& job_;
  bool is_precompiling_ = false;
};

void attempt(kernel_job& job, kernel_side_reader& reader) {
  kernel_action action(job);
  patient_relay messages(job);
  reader.read(action, messages);
}

std::unique_ptr<llvm::Module> carry_out(kernel_job job, kernel_side_reader& reader) {
  clang::noteBottomOfStack();
  attempt(job, reader);
  if (!job.skips_library_bodies)
    attempt(job, reader);
  if (job.precompiled_header != nullptr && job.await_host() != nullptr)
    precompiled::attach(precompiled::kernel_side,
                        {job.precompiled_header->Data.data(), job.precompiled_header->Data.size()},
                        job.host.getPreprocessor());
  return std::move(job.result);
}

/// Deeply nested code needs as much here as the main thread can be given.
constexpr std::optional<unsigned> parser_stack_bytes = 64 << 20;

} // namespace

kernel_pass::kernel_pass(clang::CompilerInstance& host, const options& settings)
    : reader_(host),
      parser_(parser_stack_bytes, [this, &host, &settings, found = findings_.get_future().share()] {
        result_ = carry_out({host, found, settings}, reader_);
      }) {}

kernel_pass::~kernel_pass() {
  if (!parser_.joinable())
    return;
  findings_.set_value(nullptr);
  parser_.join();
}

std::unique_ptr<llvm::Module> kernel_pass::finish(const host_findings& findings) {
  findings_.set_value(&findings);
  parser_.join();
  reader_.tell_host_of_headers();
  return std::move(result_);
}

} // namespace hcamp::compiler
