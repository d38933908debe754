#include "ranges/check.h"

#include "lowering/llvm_passes.h"
#include "lowering/primitives.h"
#include "ranges/echoes.h"
#include "ranges/plan.h"
#include "ranges/tests.h"

#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::ranges {
namespace {

void test_from(safety first_tested, kernel_module& kernel, kernel_interface& interface,
               bool optimises) {
  std::vector<access> tested;
  for (llvm::Instruction& instruction : llvm::instructions(*kernel.body))
    for (const access& next : accesses_of(instruction))
      if (take_safety(next) >= first_tested)
        tested.push_back(next);
  const bool has_tests =
      !tested.empty() || primitive::first_call_of(*kernel.module, primitive::outside) != nullptr;
  interface.range_tests = tested.size();
  if (has_tests)
    add_range_tests(*kernel.body, interface, std::move(tested));
  drop_echoes(*kernel.body);
  if (has_tests)
    run_passes(*kernel.module, optimises ? "function(simplifycfg,early-cse<memssa>,instcombine,"
                                           "loop-mssa(licm),adce,simplifycfg)"
                                         : "function(instsimplify,dce)");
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
    test_from(safety::proven_at_launch, other->kernel, other->interface, optimises);
  }
  interface.proof = std::move(proof);
  test_from(safety::tested, kernel, interface, optimises);
  return other;
}

void drop_range_notices(llvm::Module& module) {
  for (llvm::CallInst* notice : primitive::calls_of(module, primitive::outside))
    notice->eraseFromParent();
}

} // namespace hcamp::compiler::ranges
