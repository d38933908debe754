#include "lowering/tile_segment.h"

#include "analysis/alignment.h"
#include "ir/primitives.h"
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

llvm::Align strictest_alignment(llvm::ArrayRef<llvm::GlobalVariable*> variables) {
  llvm::Align strictest;
  for (const llvm::GlobalVariable* variable : variables)
    strictest = std::max(strictest, variable->getAlign().valueOrOne());
  return strictest;
}

bool needs_one_segment(kernel_module& kernel) {
  // An NVIDIA GPU may keep this much of a block's shared memory for itself, ahead of the variables.
  constexpr std::uint64_t strictest_of_targets = 1024;
  const auto variables = tile_variables(*kernel.module);
  if (primitive::first_call_of(*kernel.module, primitive::tile_memory) != nullptr ||
      strictest_alignment(variables) > strictest_of_targets)
    return true;
  return primitive::first_call_of(*kernel.module, primitive::dynamic_tile_memory) != nullptr &&
         (!variables.empty() || dynamic_alignment(*kernel.body) > HCAMP_BLOCK_ALIGNMENT);
}

struct segment_layout {
  std::uint64_t static_bytes; ///< The offset of the dynamic memory.
  std::uint64_t padding = 0;  ///< Room for aligning the start of the segment.
};

segment_layout merge_into_one_segment(kernel_module& kernel) {
  llvm::Module& module = *kernel.module;
  const llvm::Align alignment = dynamic_alignment(*kernel.body);
  const auto dynamic_uses = primitive::calls_of(module, primitive::dynamic_tile_memory);
  const auto variables = tile_variables(module);
  for (llvm::GlobalVariable* variable : variables)
    llvm::convertUsersOfConstantsToInstructions({variable});

  llvm::IRBuilder<> builder(&*kernel.body->getEntryBlock().begin());
  llvm::Value* start = builder.CreateCall(
      module.getOrInsertFunction(primitive::dynamic_tile_memory, builder.getPtrTy()));
  std::uint64_t padding = 0;
  if (const llvm::Align strictest = std::max(alignment, strictest_alignment(variables));
      strictest > HCAMP_BLOCK_ALIGNMENT) {
    start = align_up(builder, start, strictest);
    padding = strictest.value();
  }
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
  return {offset, padding};
}

} // namespace

void lay_out_tile_segment(kernel_module& kernel, kernel_interface& interface) {
  llvm::Module& module = *kernel.module;
  interface.has_one_tile_segment = needs_one_segment(kernel);
  const segment_layout layout = interface.has_one_tile_segment
                                    ? merge_into_one_segment(kernel)
                                    : segment_layout{tile_bytes_of(module)};
  interface.tile_bytes = layout.static_bytes + layout.padding;
  for (llvm::CallInst* call : primitive::calls_of(module, primitive::static_tile_bytes))
    primitive::replace(*call, llvm::ConstantInt::get(call->getType(), layout.static_bytes));
}

} // namespace hcamp::compiler
