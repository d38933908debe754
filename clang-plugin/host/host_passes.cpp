#include "host/host_passes.h"

#include "host/library_marks.h"
#include "host/paired_handles.h"
#include "host/view_loops.h"
#include "ir/passes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/SimpleLoopUnswitch.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>

namespace hcamp::compiler::host {
namespace {

struct marking_pass : llvm::PassInfoMixin<marking_pass> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) {
    mark_library(module);
    return llvm::PreservedAnalyses::none();
  }
};

class view_access_pass : public llvm::PassInfoMixin<view_access_pass> {
public:
  view_access_pass(llvm::PassBuilder& builder, llvm::OptimizationLevel level)
      : simplification_(
            builder.buildFunctionSimplificationPipeline(level, llvm::ThinOrFullLTOPhase::None)) {
    // A projection's bound is tested in the loop, and only -O3 would take such a test out.
    llvm::LoopPassManager loops;
    loops.addPass(llvm::LICMPass(llvm::LICMOptions()));
    loops.addPass(llvm::SimpleLoopUnswitchPass(/*NonTrivial=*/true));
    simplification_.addPass(
        llvm::createFunctionToLoopPassAdaptor(std::move(loops), /*UseMemorySSA=*/true));
    simplification_.addPass(llvm::SimplifyCFGPass());
  }

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& manager) {
    llvm::FunctionAnalysisManager& analyses =
        manager.getResult<llvm::FunctionAnalysisManagerModuleProxy>(module).getManager();
    quiet_code quiet;
    compiler::run(pass::paired_handles, module, [&] {
      for (llvm::Function* function : callers(module, library_call::retain)) {
        drop_paired_handles(*function, quiet);
        analyses.invalidate(*function, llvm::PreservedAnalyses::none());
      }
    });
    compiler::run(pass::view_loops, module, [&] {
      for (llvm::Function* function : callers(module, library_call::acquire))
        // The tests have kept the optimiser from all that it does with loops.
        if (!function->hasOptSize() && version_view_loops(*function, quiet, analyses))
          simplification_.run(*function, analyses);
    });
    return llvm::PreservedAnalyses::none();
  }

private:
  static llvm::SmallSetVector<llvm::Function*, 8> callers(llvm::Module& module,
                                                          library_call callee) {
    llvm::SmallSetVector<llvm::Function*, 8> found;
    for (llvm::Function& function : module)
      if (kind_of(function) == callee)
        for (llvm::User* user : function.users())
          if (auto* const call = llvm::dyn_cast<llvm::CallBase>(user);
              call != nullptr && !call->getFunction()->hasOptNone())
            found.insert(call->getFunction());
    return found;
  }

  llvm::FunctionPassManager simplification_;
};

} // namespace

void add_passes(llvm::PassBuilder& builder) {
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel level) {
        if (level.getSpeedupLevel() >= 2)
          passes.addPass(marking_pass());
      });
  builder.registerOptimizerEarlyEPCallback(
      [&builder](llvm::ModulePassManager& passes, llvm::OptimizationLevel level) {
        if (level.getSpeedupLevel() >= 2)
          passes.addPass(view_access_pass(builder, level));
      });
}

} // namespace hcamp::compiler::host
