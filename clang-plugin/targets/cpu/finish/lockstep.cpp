#include "targets/cpu/finish/lockstep.h"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/OptBisect.h>

namespace hcamp::compiler::cpu {
namespace {

/// No function attribute turns the scheduler off, and its option would reach host code too.
class scheduler_gate : public llvm::OptPassGate {
public:
  bool isEnabled() const override { return true; }

  bool shouldRunPass(llvm::StringRef pass, llvm::StringRef subject) override {
    if (pass == "Machine Instruction Scheduler" && subject.starts_with("function (hcamp_kernel_"))
      return false;
    llvm::OptPassGate& bisection = llvm::getGlobalPassGate();
    return !bisection.isEnabled() || bisection.shouldRunPass(pass, subject);
  }
};

} // namespace

void keep_kernels_in_lockstep(llvm::LLVMContext& context) {
  static scheduler_gate gate;
  context.setOptPassGate(gate);
}

} // namespace hcamp::compiler::cpu
