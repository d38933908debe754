#include "frontend/host_pass.h"

#include "frontend/ast/source_paths.h"
#include "frontend/instrumentation.h"
#include "frontend/kernel_pass.h"
#include "frontend/linkage/file_tag.h"
#include "frontend/linkage/offered_functions.h"
#include "frontend/messages/diagnostics.h"
#include "frontend/messages/message_log.h"
#include "frontend/messages/remark_relay.h"
#include "frontend/msvc/advice.h"
#include "frontend/overloading/marked_functors.h"
#include "frontend/overloading/special_members.h"
#include "frontend/precompiled/attachments.h"
#include "frontend/precompiled/outline.h"
#include "frontend/rules/amp/check.h"
#include "frontend/rules/captures.h"
#include "frontend/rules/tile_static.h"
#include "frontend/token_hook.h"
#include "frontend/unmarked/host_calls.h"
#include "host/host_passes.h"
#include "link/embedding.h"
#include "link/machine_code.h"
#include "pipeline/pipeline.h"
#include "targets/checked/host_frees.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/StringExtras.h>

namespace hcamp::compiler {
namespace {

bool emits_code(clang::frontend::ActionKind action) {
  using namespace clang::frontend;
  return action == EmitObj || action == EmitAssembly || action == EmitBC || action == EmitLLVM;
}

/// Whether the kernel pass is so likely to be needed that it should start at once.
bool has_users_launch(const token_list& tokens, const clang::SourceManager& sources) {
  return llvm::any_of(tokens, [&](const clang::Token& token) {
    return is_name(token, "parallel_for_each") && !is_library(token.getLocation(), sources);
  });
}

llvm::FPOpFusion::FPOpFusionMode fusion_of(const clang::LangOptions& language) {
  return language.getDefaultFPContractMode() == clang::LangOptions::FPM_Fast
             ? llvm::FPOpFusion::Fast
             : llvm::FPOpFusion::Standard;
}

class host_consumer final : public clang::ASTConsumer {
public:
  host_consumer(clang::CompilerInstance& compiler, options settings)
      : compiler_(compiler), settings_(std::move(settings)),
        log_(message_log::install_in(compiler, settings_.is_amp, visual_cpp_advice)) {
    install_dialect_syntax(compiler, settings_, [this](const token_list& tokens) {
      precompiled::replay_outline(compiler_, *this);
      if (!compiler_.getDiagnostics().hasFatalErrorOccurred() &&
          (precompiled::is_being_made(compiler_) ||
           has_users_launch(tokens, compiler_.getSourceManager())))
        kernel_pass_.emplace(compiler_, settings_);
    });
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) {
      offers_.collect(*declaration);
      additions_.note(*declaration);
    }
    return true;
  }

  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl* variable) override {
    additions_.note(*variable);
  }

  void HandleTagDeclDefinition(clang::TagDecl* declaration) override {
    additions_.note(*declaration);
    settle_special_members(compiler_.getSema(), *declaration, settings_);
    answer_about_marks(*declaration);
    const std::optional<launch_site> site = launch_site::of(*declaration);
    if (!site)
      return;
    host_kernel& kernel = kernels_.emplace_back(host_kernel{*site, {}, {}});
    // Each user of the header gives the kernel a name of its own.
    if (precompiled::is_being_made(compiler_))
      return;
    if (file_tag_.empty())
      file_tag_ = linking::file_tag(compiler_.getSourceManager(), compiler_.getLangOpts());
    kernel.interface.descriptor_symbol =
        "hcamp.descriptor." + file_tag_ + "." + std::to_string(kernels_.size());
    site->descriptor_function().addAttr(clang::AsmLabelAttr::CreateImplicit(
        compiler_.getASTContext(), kernel.interface.descriptor_symbol, /*IsLiteralLabel=*/false));
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (finish_dialect_syntax(compiler_) && !compiler_.getDiagnostics().hasFatalErrorOccurred())
      finish_file(context);
    kernel_pass_.reset();
  }

private:
  void finish_file(clang::ASTContext& context) {
    const clang::DiagnosticsEngine& diagnostics = compiler_.getDiagnostics();
    const bool is_header = precompiled::is_being_made(compiler_);
    additions_.limit_walks(compiler_);
    const survey code(context);
    check(code);
    // The kernel pass applies most of C++ AMP's rules, so it runs even for a file that has failed.
    const bool has_failed = diagnostics.hasErrorOccurred();
    const bool has_kernel_code = is_header || !kernels_.empty() || !offers_.declarations().empty();
    const bool needs_kernel_pass =
        (has_kernel_code && !has_failed) || (settings_.is_amp && has_amp_code(code));

    if (!has_failed)
      for (host_kernel& kernel : kernels_)
        describe(kernel, context);
    llvm::LLVMContext kernel_context;
    linking::host_variables variables(compiler_);
    if (needs_kernel_pass && !kernel_pass_)
      kernel_pass_.emplace(compiler_, settings_);
    std::unique_ptr<llvm::Module> module =
        needs_kernel_pass ? kernel_pass_->finish({kernels_, variables, kernel_context}) : nullptr;
    kernel_pass_.reset();
    if (settings_.is_amp && needs_kernel_pass)
      log_.drop_errors_that_rules_repeat();
    if (is_header) {
      precompiled::write_outline(compiler_, code);
      reset_dialect_options(compiler_.getLangOpts());
    }
    if (!diagnostics.hasErrorOccurred() && emits_code(compiler_.getFrontendOpts().ProgramAction))
      compile_and_embed(std::move(module), variables.accelerator_variables());
  }

  void check(const survey& code) {
    if (settings_.is_amp) {
      std::vector<launch_site> sites;
      llvm::append_range(sites, llvm::map_range(kernels_, std::mem_fn(&host_kernel::site)));
      check_amp_rules(side::cpu, compiler_.getSema(), code, std::move(sites), settings_, log_);
    } else if (!compiler_.getDiagnostics().hasErrorOccurred()) {
      std::vector<clang::FunctionDecl*> kernel_side = offers_.declarations();
      for (const host_kernel& kernel : kernels_)
        kernel_side.push_back(&kernel.site.entry());
      compiler_.getCodeGenOpts().PassBuilderCallbacks.emplace_back(
          std::bind_front(drop_from_host, check_host_calls(code, kernel_side)));
    }
    check_tile_static_variables(code, settings_);
    capture_complaints given;
    for (host_kernel& kernel : kernels_) {
      if (!kernel.site.has_sound_object())
        continue;
      kernel.layout = lay_out(kernel.site.object_type(), code.context);
      check_captures(kernel.site, kernel.layout, settings_, code.context, given);
    }
  }

  /// --check-kernels and instrumentation imply debug information for kernels.
  bool has_debug_info() const {
    return settings_.checks_kernels || is_instrumented(compiler_, settings_) ||
           compiler_.getCodeGenOpts().getDebugInfo() > llvm::codegenoptions::LocTrackingOnly;
  }

  std::string stored_path(llvm::StringRef path) const {
    return (has_debug_info() ? mapped_path : short_path)(path, compiler_.getLangOpts());
  }

  void describe(host_kernel& kernel, const clang::ASTContext& context) const {
    const clang::SourceManager& sources = context.getSourceManager();
    const clang::PresumedLoc place =
        sources.getPresumedLoc(sources.getFileLoc(kernel.site.location()));
    kernel.interface.location =
        stored_path(place.getFilename()) + ":" + std::to_string(place.getLine());
    kernel.interface.rank = kernel.site.rank();
    kernel.interface.tile = kernel.site.tile();
    const clang::CXXRecordDecl& index = kernel.site.index_class();
    kernel.interface.has_all_barriers = has_annotation(index, annotation::has_all_barriers);
    kernel.interface.is_for_cpus = has_annotation(index, annotation::for_cpus);
    kernel.interface.is_for_gpus = has_annotation(index, annotation::for_gpus);
    kernel.interface.object_alignment = static_cast<std::uint32_t>(
        context.getTypeAlignInChars(kernel.site.object_type()).getQuantity());
    describe_arguments(kernel.layout, context, kernel.interface);
  }

  void compile_and_embed(std::unique_ptr<llvm::Module> code, std::vector<variable> variables) {
    std::vector<kernel_interface> interfaces;
    llvm::append_range(interfaces, llvm::map_range(kernels_, std::mem_fn(&host_kernel::interface)));
    clang::CodeGenOptions& generation = compiler_.getCodeGenOpts();
    const clang::TargetOptions& target = compiler_.getTarget().getTargetOpts();
    const bool gives_remarks = code != nullptr && relay_remarks(code->getContext(), compiler_);
    const host_settings host{.processor = target.CPU,
                             .features = llvm::join(target.Features, ","),
                             .keeps_lines =
                                 gives_remarks ||
                                 generation.getDebugInfo() > llvm::codegenoptions::LocTrackingOnly,
                             .is_debugged = is_debugged(generation, settings_),
                             .is_instrumented = is_instrumented(compiler_, settings_)};
    embedded_code::contents contents{.accelerator_variables = std::move(variables)};
    if (code != nullptr) {
      code->setSourceFileName(stored_path(compiler_.getFrontendOpts().Inputs.front().getFile()));
      // Remarks find their places by the real paths.
      if (!gives_remarks && has_debug_info())
        map_debug_paths(*code, generation);
      else if (!gives_remarks)
        shorten_paths(*code, compiler_.getLangOpts());
      if (host.is_instrumented)
        add_counters(*code, compiler_);
      contents.portable = linking::pack(*code, interfaces, settings_, host);
    }
    if (!interfaces.empty())
      contents.kernels = compile_kernels(std::move(code), std::move(interfaces), settings_, host);
    warn_of_missing_images(contents.kernels);
    if (!kernels_.empty())
      warn_of_host_only_options(compiler_, kernels_.front().site.location());
    if (settings_.checks_kernels)
      generation.PassBuilderCallbacks.emplace_back(checker::announce_frees);

    // Clang sets up its back end, runs these callbacks and then builds its IR pipeline. Raising
    // the level until then gives kernels a real register allocator in an unoptimised build,
    // while host functions stay `optnone`.
    const unsigned host_level = generation.OptimizationLevel;
    if ((settings_.optimises || host.is_watched()) && host_level == 0 && !contents.kernels.empty())
      generation.OptimizationLevel = 2;
    if (!host.keeps_lines && needs_only_machine_code())
      make_machine_code(contents.kernels, *llvm::CodeGenOpt::getLevel(generation.OptimizationLevel),
                        fusion_of(compiler_.getLangOpts()));
    generation.PassBuilderCallbacks.emplace_back(
        [&generation, host_level, embedded = std::make_shared<embedded_code>(std::move(contents))](
            llvm::PassBuilder& passes) {
          generation.OptimizationLevel = host_level;
          embedded->add_to(passes);
          host::add_passes(passes);
        });
  }

  /// Whether no later step looks at the kernels' IR, or makes their code in a way of its own.
  bool needs_only_machine_code() const {
    const clang::CodeGenOptions& generation = compiler_.getCodeGenOpts();
    return compiler_.getFrontendOpts().ProgramAction == clang::frontend::EmitObj &&
           settings_.optimises && !settings_.checks_kernels &&
           compiler_.getLangOpts().Sanitize.empty() && !generation.PrepareForLTO &&
           !generation.CFProtectionBranch && !generation.StackSizeSection &&
           generation.StackUsageOutput.empty() && generation.CodeModel == "default" &&
           !generation.hasProfileClangInstr() && generation.CoverageDataFile.empty();
  }

  /// Once for each reason, which is usually the same for the whole file.
  void warn_of_missing_images(llvm::ArrayRef<compiled_kernel> kernels) {
    llvm::StringSet<> given;
    for (const compiled_kernel& compiled : kernels)
      for (const image& code : compiled.images)
        if (!code.absence.empty() && settings_.emits_ptx &&
            !compiler_.getDiagnosticOpts().IgnoreWarnings && given.insert(code.absence).second)
          report(compiler_.getDiagnostics(), clang::DiagnosticIDs::Warning,
                 site_of(compiled).location(),
                 "this kernel will not run on %1: %0, or pass -cpu to build for the "
                 "CPU alone")
              << code.absence << code.gpus();
  }

  const launch_site& site_of(const compiled_kernel& compiled) const {
    return llvm::find_if(kernels_,
                         [&](const host_kernel& kernel) {
                           return kernel.interface.descriptor_symbol ==
                                  compiled.interface.descriptor_symbol;
                         })
        ->site;
  }

  clang::CompilerInstance& compiler_;
  options settings_;
  message_log& log_;
  std::vector<host_kernel> kernels_;
  linking::offered_functions offers_;
  precompiled::additions additions_;
  std::optional<kernel_pass> kernel_pass_;
  std::string file_tag_;
};

} // namespace

std::unique_ptr<clang::ASTConsumer> make_host_pass(clang::CompilerInstance& compiler,
                                                   options settings) {
  return std::make_unique<host_consumer>(compiler, std::move(settings));
}

} // namespace hcamp::compiler
