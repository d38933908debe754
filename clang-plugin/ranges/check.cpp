#include "ranges/check.h"

#include "ir/llvm_passes.h"
#include "ir/primitives.h"
#include "ranges/echoes.h"
#include "ranges/loop_tests.h"
#include "ranges/marks.h"
#include "ranges/plan.h"
#include "ranges/tests.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ValueMap.h>

namespace hcamp::compiler::ranges {
namespace {

struct stays_with_key : llvm::ValueMapConfig<const llvm::Value*> {
  enum { FollowRAUW = 0 };
};

void test_from(safety first_tested, kernel_module& kernel, kernel_interface& interface,
               bool optimises) {
  std::vector<access> tested;
  for (llvm::Instruction& instruction : llvm::instructions(*kernel.body))
    for (const access& next : accesses_of(instruction)) {
      if (safety_of(next) >= first_tested)
        tested.push_back(next);
      set_safety(next, safety::certain);
    }
  const bool has_tests =
      !tested.empty() || primitive::first_call_of(*kernel.module, primitive::outside) != nullptr;
  interface.range_tests = tested.size();
  if (!has_tests)
    return drop_echoes(*kernel.body);

  // An entry goes when its instruction is deleted.
  llvm::ValueMap<const llvm::Value*, bool, stays_with_key> is_original;
  for (const llvm::Instruction& instruction : llvm::instructions(*kernel.body))
    is_original[&instruction] = true;
  add_range_tests(*kernel.body, interface, tested);
  drop_echoes(*kernel.body);
  run_passes(*kernel.module, optimises ? "function(simplifycfg,early-cse<memssa>,instcombine,"
                                         "loop-mssa(licm),adce,simplifycfg)"
                                       : "function(instsimplify,dce)");
  // A tested access gets its address anew.
  for (llvm::Instruction& instruction : llvm::instructions(*kernel.body))
    if (is_original.count(&instruction) == 0 && !instruction.mayReadOrWriteMemory() &&
        !llvm::isa<llvm::GetElementPtrInst, llvm::SExtInst>(instruction))
      mark_as_range_test(instruction);
}

} // namespace

void prepare_range_checks(kernel_module& kernel) {
  add_echoes(*kernel.body);
  if (llvm::Function* const notice = kernel.module->getFunction(primitive::outside)) {
    notice->setOnlyAccessesInaccessibleMemory();
    notice->setWillReturn();
  }
}

std::optional<fallback> check_ranges(kernel_module& kernel, kernel_interface& interface,
                                     bool optimises) {
  drop_unused_echoes(*kernel.body);
  range_proof proof = plan_range_checks(*kernel.body, interface, /*trusts_launch=*/optimises);
  std::optional<fallback> other;
  if (!proof.claims.empty()) {
    other = {kernel.clone(), interface};
    other->interface.is_fallback = true;
    other->kernel.body->setName(kernel.body->getName() + "_fallback");
    test_from(safety::proven_at_launch, other->kernel, other->interface, optimises);
  }
  interface.proof = std::move(proof);
  if (optimises)
    hoist_tests_from_loops(kernel, interface);
  test_from(safety::tested, kernel, interface, optimises);
  return other;
}

void drop_range_notices(llvm::Module& module) {
  for (llvm::CallInst* notice : primitive::calls_of(module, primitive::outside))
    notice->eraseFromParent();
}

} // namespace hcamp::compiler::ranges
