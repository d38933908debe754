/// \file
/// The plugin's entry point, and the arguments that hcc passes to it.

#include "frontend/host_pass.h"
#include "frontend/instrumentation.h"
#include "frontend/messages/diagnostics.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace hcamp::compiler {
namespace {

class plugin final : public clang::PluginASTAction {
public:
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const clang::CompilerInstance& compiler,
                 const std::vector<std::string>& arguments) override {
    for (llvm::StringRef argument : arguments) {
      if (argument == "amp")
        settings_.is_amp = true;
      else if (argument == "permissive")
        settings_.is_permissive = true;
      else if (argument == "no-optimisation")
        settings_.optimises = false;
      else if (argument == "no-range-checks")
        settings_.checks_ranges = false;
      else if (argument == "no-instrumentation")
        settings_.allows_instrumentation = false;
      else if (argument == "no-coarsening")
        settings_.coarsens = false;
      else if (argument == "check-kernels")
        settings_.checks_kernels = true;
      else if (argument == "no-ptx")
        settings_.emits_ptx = false;
      else if (argument.consume_front("libdevice="))
        settings_.libdevice = argument;
      else if (argument.consume_front("amdgpu="))
        settings_.amd_processors.emplace_back(argument);
      else if (argument.consume_front("ocml="))
        settings_.ocml = argument;
      else if (argument.consume_front("lld="))
        settings_.lld = argument;
      else if (!argument.starts_with(host_only_notice))
        report_error(compiler.getDiagnostics(), {}, "the hcamp plugin has no argument '%0'")
            << argument;
    }
    // The kernel pass is a compilation too, and must not start one of its own.
    return compiler.getLangOpts().CPlusPlus && !compiler.getLangOpts().CUDA;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    return make_host_pass(compiler, settings_);
  }

private:
  options settings_;
};

const clang::FrontendPluginRegistry::Add<plugin> registration("hcamp", "C++ AMP and hc");

} // namespace
} // namespace hcamp::compiler
