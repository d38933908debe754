#include "targets/cpu/prepare/captured_values.h"

#include "ir/llvm_passes.h"
#include "targets/cpu/thread/thread_function.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::cpu {

void unite_captured_values(kernel_module& kernel) {
  llvm::Function& body = *kernel.body;
  llvm::Argument* const block = body.getArg(argument_block);
  llvm::IRBuilder<> builder(&*body.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  llvm::DenseMap<std::pair<std::int64_t, llvm::Type*>, llvm::Instruction*> loaded;
  for (llvm::BasicBlock& join : body)
    for (llvm::PHINode& phi : join.phis())
      for (llvm::Use& incoming : phi.incoming_values()) {
        auto* const load = llvm::dyn_cast<llvm::LoadInst>(incoming);
        std::int64_t offset = 0;
        if (load == nullptr || !load->hasMetadata(llvm::LLVMContext::MD_invariant_load) ||
            llvm::GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset,
                                                   body.getDataLayout()) != block ||
            !llvm::isSafeToSpeculativelyExecute(load))
          continue;
        llvm::Instruction*& early = loaded[{offset, load->getType()}];
        if (early == nullptr) {
          early = builder.CreateAlignedLoad(
              load->getType(), builder.CreateInBoundsPtrAdd(block, builder.getInt64(offset)),
              load->getAlign());
          early->copyMetadata(*load, llvm::LLVMContext::MD_invariant_load);
        }
        incoming.set(early);
      }
  if (!loaded.empty())
    run_passes(*kernel.module, "function(instsimplify)");
}

} // namespace hcamp::compiler::cpu
