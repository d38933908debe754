/// \file
/// The plugin action of `--msvc-compat`.

#include "frontend/msvc/mode.h"
#include "frontend/msvc/pointer_casts.h"
#include "frontend/token_hook.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace hcamp::compiler {
namespace {

class mode_checks final : public clang::ASTConsumer {
public:
  explicit mode_checks(const clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (is_msvc_compatible(preprocessor_) && !context.getDiagnostics().hasErrorOccurred())
      msvc::check_pointer_casts(context);
  }

private:
  const clang::Preprocessor& preprocessor_;
};

/// Unlike the main action, this runs for C too: a header must mean the same in both languages.
class mode_action final : public clang::PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const clang::CompilerInstance& compiler,
                 const std::vector<std::string>& /*arguments*/) override {
    return compiler.getLangOpts().MSVCCompat && !compiler.getLangOpts().CUDAIsDevice;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    if (!compiler.getLangOpts().CPlusPlus)
      install_visual_c_syntax(compiler);
    return std::make_unique<mode_checks>(compiler.getPreprocessor());
  }
};

const clang::FrontendPluginRegistry::Add<mode_action> action_registration("hcamp-msvc",
                                                                          "--msvc-compat");

} // namespace
} // namespace hcamp::compiler
