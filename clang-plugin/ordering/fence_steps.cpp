#include "ordering/fence_steps.h"

#include "ordering/pauses.h"

#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::ordering {

void step_at_fences(kernel_module& kernel, const kernel_interface& interface) {
  // A thread that stopped while it held a lock would keep the next one spinning.
  const auto may_take_lock = [](const llvm::Instruction& instruction) {
    return instruction.isAtomic() && !instruction.use_empty();
  };
  if (!interface.is_tiled() || llvm::any_of(llvm::instructions(*kernel.body), may_take_lock))
    return;
  bool has_fence = false;
  for (llvm::Instruction& instruction : llvm::instructions(*kernel.body))
    if (llvm::isa<llvm::FenceInst>(instruction)) {
      add_pause(instruction, pause::step);
      has_fence = true;
    }
  if (has_fence)
    rejoin_after_each_iteration(kernel);
}

} // namespace hcamp::compiler::ordering
