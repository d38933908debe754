#include "targets/checked/pauses.h"

#include "analysis/control_flow.h"
#include "ir/primitives.h"
#include "ordering/pauses.h"
#include "targets/checked/check_builder.h"

namespace hcamp::compiler::checker {
namespace {

bool is_users_barrier(const llvm::CallInst* call) {
  return ordering::pause_of(*call) == ordering::pause::barrier;
}

hcamp_check_kind kind_of(const llvm::CallInst& call) {
  if (ordering::pause_of(call) == ordering::pause::wait)
    return HCAMP_CHECK_WAIT;
  return is_users_barrier(&call) ? HCAMP_CHECK_BARRIER : HCAMP_CHECK_EXCHANGE;
}

} // namespace

llvm::SmallVector<llvm::CallInst*> pauses_in_order(kernel_module& kernel) {
  auto pauses = primitive::calls_of(*kernel.module, primitive::barrier);
  const control_flow flow(*kernel.body);
  llvm::sort(pauses, [&](const llvm::CallInst* first, const llvm::CallInst* second) {
    return first->getParent() == second->getParent()
               ? first->comesBefore(second)
               : flow.position(first->getParent()) < flow.position(second->getParent());
  });
  return pauses;
}

void add_pauses(kernel_module& kernel, const source_map& source, code_description& description) {
  auto barriers = primitive::calls_of(*kernel.module, primitive::barrier);
  if (llvm::all_of(barriers, is_users_barrier))
    std::ranges::reverse(barriers);
  else
    barriers = pauses_in_order(kernel);
  for (llvm::CallInst* barrier : barriers) {
    const bool is_users = is_users_barrier(barrier);
    check_builder builder(*barrier, barrier->getDebugLoc(), source, description);
    llvm::Value* const number = builder.add_site({.kind = kind_of(*barrier)});
    llvm::CallInst* const pause =
        builder.CreateCall(kernel.module->getOrInsertFunction(pause_primitive, builder.getVoidTy(),
                                                              builder.getInt32Ty()),
                           builder.CreateAdd(number, builder.getInt32(1)));
    pause->setCannotDuplicate();
    pause->setCannotMerge();
    pause->setConvergent();
    if (is_users)
      builder.obey(builder.CreateLoad(
          builder.getInt32Ty(), builder.CreateConstGEP1_64(builder.getInt8Ty(), builder.thread(),
                                                           offsetof(hcamp_check_thread, verdict))));
    barrier->eraseFromParent();
  }
}

} // namespace hcamp::compiler::checker
