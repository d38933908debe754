#include "targets/cpu/finish/finish.h"

#include "ir/primitives.h"

#include <llvm/IR/ValueHandle.h>

namespace hcamp::compiler::cpu {

void with_scratch_as_locals(llvm::Function& entry, const scratch_layout& layout,
                            llvm::function_ref<void()> optimise) {
  llvm::Argument* const scratch = entry.getArg(2);
  std::map<std::uint64_t, llvm::SmallVector<llvm::Instruction*>> references;
  for (llvm::User* user : scratch->users()) {
    auto* const address = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
    llvm::APInt offset(64, 0);
    if (address == nullptr || !address->accumulateConstantOffset(entry.getDataLayout(), offset))
      return optimise();
    if (layout.objects().contains(offset.getZExtValue()))
      references[offset.getZExtValue()].push_back(address);
    else if (offset != layout.bytes())
      return optimise();
  }

  std::map<std::uint64_t, llvm::WeakVH> locals;
  for (const auto& [offset, addresses] : references) {
    llvm::IRBuilder<> builder(&*entry.getEntryBlock().begin());
    llvm::AllocaInst* const local = builder.CreateAlloca(
        llvm::ArrayType::get(builder.getInt8Ty(), layout.objects().at(offset).bytes));
    local->setAlignment(llvm::Align(HCAMP_BLOCK_ALIGNMENT));
    locals[offset] = local;
    for (llvm::Instruction* address : addresses)
      primitive::replace(*address, local);
  }
  optimise();
  // Those that are gone have been split into registers.
  for (const auto& [offset, survivor] : locals)
    if (auto* const local = llvm::dyn_cast_or_null<llvm::AllocaInst>(survivor)) {
      llvm::IRBuilder<> builder(local);
      primitive::replace(*local,
                         builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), scratch, offset));
    }
}

} // namespace hcamp::compiler::cpu
