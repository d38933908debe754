#include "targets/checked/host_frees.h"

#include "ir/required_pass.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

namespace hcamp::compiler::checker {
namespace {

void announce_calls_of(llvm::Function& release, bool is_sized) {
  for (llvm::User* user : release.users())
    if (auto* const call = llvm::dyn_cast<llvm::CallBase>(user);
        call != nullptr && call->getCalledFunction() == &release) {
      llvm::IRBuilder<> builder(call);
      builder
          .CreateCall(
              release.getParent()->getOrInsertFunction("hcamp_check_free", builder.getVoidTy(),
                                                       builder.getPtrTy(), builder.getInt64Ty()),
              {call->getArgOperand(0), is_sized ? call->getArgOperand(1) : builder.getInt64(1)})
          ->setDoesNotThrow();
    }
}

void announce_all_frees(llvm::Module& module) {
  for (llvm::Function& function : module) {
    // The forms of `operator delete` whose further parameters are a size or an alignment.
    if (llvm::StringRef name = function.getName();
        (name.consume_front("_ZdlPv") || name.consume_front("_ZdaPv")) &&
        (name.empty() || name.starts_with('m') || name.starts_with("St11align")))
      announce_calls_of(function, /*is_sized=*/name.starts_with('m'));
    else if (name == "free")
      announce_calls_of(function, /*is_sized=*/false);
  }
}

} // namespace

void announce_frees(llvm::PassBuilder& builder) {
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel /*level*/) {
        passes.addPass(required_pass(announce_all_frees));
      });
}

} // namespace hcamp::compiler::checker
