#include "host_pass.h"

#include "checks/captures.h"
#include "checks/tile_static.h"
#include "diagnostics.h"
#include "embedding.h"
#include "kernel_pass.h"
#include "overloads.h"
#include "pipeline.h"
#include "syntax/token_hook.h"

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

class host_consumer final : public clang::ASTConsumer {
public:
  host_consumer(clang::CompilerInstance& compiler, options settings)
      : compiler_(compiler), settings_(std::move(settings)) {}

  void HandleTagDeclDefinition(clang::TagDecl* declaration) override {
    settle_special_members(compiler_.getSema(), *declaration);
    const std::optional<launch_site> site = launch_site::of(*declaration);
    if (!site)
      return;
    host_kernel& kernel = kernels_.emplace_back(host_kernel{*site, {}, {}});
    kernel.interface.descriptor_symbol = "hcamp.descriptor." + std::to_string(kernels_.size());
    site->descriptor_function().addAttr(clang::AsmLabelAttr::CreateImplicit(
        compiler_.getASTContext(), kernel.interface.descriptor_symbol, /*IsLiteralLabel=*/false));
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    const clang::DiagnosticsEngine& diagnostics = compiler_.getDiagnostics();
    if (!finish_dialect_syntax(compiler_) || diagnostics.hasUncompilableErrorOccurred())
      return;
    check_tile_static_variables(context, settings_);
    capture_complaints given;
    for (host_kernel& kernel : kernels_) {
      kernel.layout = lay_out(kernel.site.object_type(), context);
      check_captures(kernel.site, kernel.layout, settings_, context, given);
    }
    if (kernels_.empty() || diagnostics.hasErrorOccurred())
      return;

    for (host_kernel& kernel : kernels_)
      describe(kernel, context);
    llvm::LLVMContext kernel_context;
    std::unique_ptr<llvm::Module> code =
        run_kernel_pass(compiler_, kernels_, settings_, kernel_context);
    if (code != nullptr && emits_code(compiler_.getFrontendOpts().ProgramAction))
      compile_and_embed(std::move(code));
  }

private:
  static void describe(host_kernel& kernel, const clang::ASTContext& context) {
    const clang::SourceManager& sources = context.getSourceManager();
    const clang::PresumedLoc place =
        sources.getPresumedLoc(sources.getFileLoc(kernel.site.location()));
    kernel.interface.location = place.getFilename() + (":" + std::to_string(place.getLine()));
    kernel.interface.rank = kernel.site.rank();
    kernel.interface.tile = kernel.site.tile();
    kernel.interface.object_alignment = static_cast<std::uint32_t>(
        context.getTypeAlignInChars(kernel.site.object_type()).getQuantity());
    describe_arguments(kernel.layout, context, kernel.interface);
  }

  void compile_and_embed(std::unique_ptr<llvm::Module> code) {
    std::vector<kernel_interface> interfaces;
    llvm::append_range(interfaces, llvm::map_range(kernels_, std::mem_fn(&host_kernel::interface)));
    clang::CodeGenOptions& generation = compiler_.getCodeGenOpts();
    const clang::TargetOptions& target = compiler_.getTarget().getTargetOpts();
    std::vector<compiled_kernel> kernels = compile_kernels(
        std::move(code), std::move(interfaces), settings_,
        {.processor = target.CPU,
         .features = llvm::join(target.Features, ","),
         .keeps_lines = generation.getDebugInfo() > llvm::codegenoptions::LocTrackingOnly});
    warn_of_missing_images(kernels);

    // Clang sets up its back end, runs these callbacks and then builds its IR pipeline. Raising
    // the level until then gives kernels a real register allocator in an unoptimised build,
    // while host functions stay `optnone`.
    const unsigned host_level = generation.OptimizationLevel;
    if (settings_.optimises && host_level == 0)
      generation.OptimizationLevel = 2;
    generation.PassBuilderCallbacks.emplace_back(
        [&generation, host_level,
         embed = make_embedder(std::move(kernels))](llvm::PassBuilder& passes) {
          generation.OptimizationLevel = host_level;
          embed(passes);
        });
  }

  /// Once for each reason, which is usually the same for the whole file.
  void warn_of_missing_images(llvm::ArrayRef<compiled_kernel> kernels) {
    llvm::StringSet<> given;
    for (const auto& [found, compiled] : llvm::zip(kernels_, kernels))
      for (const image& code : compiled.images)
        if (!code.absence.empty() && settings_.emits_ptx &&
            !compiler_.getDiagnosticOpts().IgnoreWarnings && given.insert(code.absence).second)
          report(compiler_.getDiagnostics(), clang::DiagnosticIDs::Warning, found.site.location(),
                 "this kernel will not run on NVIDIA GPUs: %0, or pass -cpu to build for the "
                 "CPU alone")
              << code.absence;
  }

  clang::CompilerInstance& compiler_;
  options settings_;
  std::vector<host_kernel> kernels_;
};

} // namespace

std::unique_ptr<clang::ASTConsumer> make_host_pass(clang::CompilerInstance& compiler,
                                                   options settings) {
  speak_dialect(compiler.getDiagnostics());
  install_dialect_syntax(compiler);
  return std::make_unique<host_consumer>(compiler, std::move(settings));
}

} // namespace hcamp::compiler
