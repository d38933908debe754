#include "lowering/tile_segment.h"

#include "lowering/primitives.h"
#include "lowering/tile_memory.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>

namespace hcamp::compiler {
namespace {

bool may_be_dynamic_memory(const llvm::Value* address) {
  llvm::SmallVector<const llvm::Value*> origins;
  llvm::getUnderlyingObjects(address, origins, nullptr, /*MaxLookup=*/0);
  return llvm::any_of(origins, [](const llvm::Value* origin) {
    const auto* const source = llvm::dyn_cast<llvm::Instruction>(origin);
    return source != nullptr && !llvm::isa<llvm::AllocaInst>(source) &&
           !source->hasMetadata(llvm::LLVMContext::MD_invariant_load);
  });
}

/// Programs expect no gap before the dynamic memory, so it is aligned only as its uses need.
llvm::Align dynamic_alignment(const llvm::Function& body) {
  llvm::Align needed;
  const auto note = [&](const llvm::Value* address, llvm::MaybeAlign alignment) {
    if (may_be_dynamic_memory(address))
      needed = std::max(needed, alignment.valueOrOne());
  };
  for (const llvm::Instruction& access : llvm::instructions(body)) {
    if (const auto* const load = llvm::dyn_cast<llvm::LoadInst>(&access))
      note(load->getPointerOperand(), load->getAlign());
    else if (const auto* const store = llvm::dyn_cast<llvm::StoreInst>(&access))
      note(store->getPointerOperand(), store->getAlign());
    else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(access))
      note(access.getOperand(0),
           body.getDataLayout().getABITypeAlign(access.getOperand(1)->getType()));
    else if (const auto* const block = llvm::dyn_cast<llvm::MemIntrinsic>(&access))
      for (const llvm::Use& operand : block->args())
        if (operand->getType()->isPointerTy())
          note(operand, block->getParamAlign(operand.getOperandNo()));
  }
  return needed;
}

/// Gives the offset of the dynamic memory.
std::uint64_t merge_into_one_segment(kernel_module& kernel) {
  llvm::Module& module = *kernel.module;
  const llvm::Align alignment = dynamic_alignment(*kernel.body);
  const auto dynamic_uses = primitive::calls_of(module, primitive::dynamic_tile_memory);
  const auto variables = tile_variables(module);
  for (llvm::GlobalVariable* variable : variables)
    llvm::convertUsersOfConstantsToInstructions({variable});

  llvm::IRBuilder<> builder(&*kernel.body->getEntryBlock().begin());
  llvm::Value* const start = builder.CreateCall(
      module.getOrInsertFunction(primitive::dynamic_tile_memory, builder.getPtrTy()));
  std::uint64_t offset = 0;
  const auto place = [&](llvm::Align aligned) {
    offset = llvm::alignTo(offset, aligned);
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), start, offset);
  };
  for (llvm::GlobalVariable* variable : variables) {
    variable->replaceAllUsesWith(place(variable->getAlign().valueOrOne()));
    offset += module.getDataLayout().getTypeAllocSize(variable->getValueType());
    variable->eraseFromParent();
  }
  llvm::Value* const dynamic = place(alignment);
  for (llvm::CallInst* call : dynamic_uses)
    primitive::replace(*call, dynamic);
  for (llvm::CallInst* call : primitive::calls_of(module, primitive::tile_memory))
    primitive::replace(*call, start);
  return offset;
}

} // namespace

void lay_out_tile_segment(kernel_module& kernel, kernel_interface& interface) {
  llvm::Module& module = *kernel.module;
  interface.has_one_tile_segment =
      primitive::first_call_of(module, primitive::tile_memory) != nullptr ||
      (primitive::first_call_of(module, primitive::dynamic_tile_memory) != nullptr &&
       !tile_variables(module).empty());
  interface.tile_bytes =
      interface.has_one_tile_segment ? merge_into_one_segment(kernel) : tile_bytes_of(module);
  for (llvm::CallInst* call : primitive::calls_of(module, primitive::static_tile_bytes))
    primitive::replace(*call, llvm::ConstantInt::get(call->getType(), interface.tile_bytes));
}

} // namespace hcamp::compiler
