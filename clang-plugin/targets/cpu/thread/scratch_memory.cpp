#include "targets/cpu/thread/scratch_memory.h"

#include "analysis/alignment.h"
#include "ir/primitives.h"
#include "lowering/tile_memory.h"
#include "targets/cpu/thread/thread_function.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>

namespace hcamp::compiler::cpu {
namespace {

llvm::Value* scratch_at(llvm::IRBuilder<>& builder, std::uint64_t offset) {
  return builder.CreateConstInBoundsGEP1_64(
      builder.getInt8Ty(), builder.GetInsertBlock()->getParent()->getArg(scratch_memory), offset);
}

/// Gives the address of new space. The scratch memory itself may be aligned less.
llvm::Value* reserve_aligned(llvm::IRBuilder<>& builder, scratch_layout& layout,
                             std::uint64_t bytes, llvm::Align alignment) {
  if (alignment <= HCAMP_BLOCK_ALIGNMENT)
    return scratch_at(builder, layout.reserve(bytes));
  return align_up(builder, scratch_at(builder, layout.reserve(bytes + alignment.value())),
                  alignment);
}

llvm::Value* element_of_thread(llvm::IRBuilder<>& builder, llvm::Value* array,
                               std::uint64_t element_bytes) {
  llvm::Value* const slot = builder.GetInsertBlock()->getParent()->getArg(thread_slot);
  return builder.CreateInBoundsGEP(llvm::ArrayType::get(builder.getInt8Ty(), element_bytes), array,
                                   builder.CreateSExt(slot, builder.getInt64Ty()));
}

/// The loads and stores of a local, if nothing else uses it and they all have one size.
struct uniform_accesses {
  llvm::SmallVector<llvm::Instruction*> accesses;
  std::uint64_t bytes = 0;

  bool collect(llvm::Instruction& address) {
    return llvm::all_of(address.uses(), [&](const llvm::Use& use) {
      auto* const user = llvm::cast<llvm::Instruction>(use.getUser());
      if (llvm::isa<llvm::GetElementPtrInst>(user))
        return collect(*user);
      if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(user) ||
          use.getOperandNo() + 1 != user->getNumOperands())
        return false;
      const std::uint64_t size =
          user->getDataLayout().getTypeAllocSize(llvm::getLoadStoreType(user));
      accesses.push_back(user);
      const std::uint64_t earlier = std::exchange(bytes, size);
      return (earlier == 0 || earlier == size) && llvm::getLoadStoreAlignment(user).value() >= size;
    });
  }
};

void interleave(llvm::AllocaInst& local, const uniform_accesses& uses, std::uint64_t start,
                unsigned slots) {
  for (llvm::Instruction* access : uses.accesses) {
    llvm::IRBuilder<> builder(access);
    llvm::Value* const offset =
        offset_from(builder, &local, llvm::getLoadStorePointerOperand(access));
    move_access(*access,
                builder.CreatePtrAdd(scratch_layout::own_element(builder, start, uses.bytes),
                                     builder.CreateMul(offset, builder.getInt64(slots))));
  }
  local.replaceAllUsesWith(llvm::PoisonValue::get(local.getType()));
  local.eraseFromParent();
}

void place_local(llvm::AllocaInst& local, scratch_layout& layout) {
  const std::uint64_t bytes = llvm::alignTo(
      local.getAllocationSize(local.getDataLayout())->getFixedValue(), local.getAlign());
  if (uniform_accesses uses; uses.collect(local))
    return interleave(local, uses, layout.reserve(bytes * layout.slots()), layout.slots());
  llvm::IRBuilder<> builder(&local);
  llvm::Value* const start =
      reserve_aligned(builder, layout, bytes * layout.slots(), local.getAlign());
  primitive::replace(local, element_of_thread(builder, start, bytes));
}

template <typename Atomic> void narrow_scope(Atomic& atomic) {
  const llvm::Value* const origin = llvm::getUnderlyingObject(atomic.getOperand(0), 0);
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(origin);
  if (origin == atomic.getFunction()->getArg(scratch_memory) ||
      (call != nullptr && call->getCalledFunction()->getName() == primitive::dynamic_tile_memory))
    atomic.setSyncScopeID(llvm::SyncScope::SingleThread);
}

} // namespace

std::uint64_t scratch_layout::reserve(std::uint64_t bytes, std::uint64_t thread_bytes) {
  // Arrays a whole number of pages apart would compete for the same cache sets.
  constexpr std::uint64_t page = 4096;
  const std::uint64_t size = llvm::alignTo(bytes, HCAMP_BLOCK_ALIGNMENT);
  objects_[bytes_] = {size, thread_bytes};
  return std::exchange(bytes_, bytes_ + size + (size % page == 0 ? HCAMP_BLOCK_ALIGNMENT : 0));
}

llvm::Value* scratch_layout::own_element(llvm::IRBuilder<>& builder, std::uint64_t offset,
                                         std::uint64_t element_bytes) {
  return element_of_thread(builder, scratch_at(builder, offset), element_bytes);
}

llvm::Value* offset_from(llvm::IRBuilder<>& builder, llvm::Value* base, llvm::Value* address) {
  auto* const step = llvm::dyn_cast<llvm::GetElementPtrInst>(address);
  if (step == nullptr)
    return address == base ? builder.getInt64(0)
                           : builder.CreatePtrDiff(builder.getInt8Ty(), address, base);
  llvm::Value* const before = offset_from(builder, base, step->getPointerOperand());
  return builder.CreateAdd(before, llvm::emitGEPOffset(&builder, step->getDataLayout(), step));
}

void move_access(llvm::Instruction& access, llvm::Value* address) {
  access.setOperand(access.getNumOperands() - 1, address);
  const llvm::Align alignment(
      access.getDataLayout().getTypeAllocSize(llvm::getLoadStoreType(&access)));
  if (auto* const load = llvm::dyn_cast<llvm::LoadInst>(&access))
    load->setAlignment(alignment);
  else
    llvm::cast<llvm::StoreInst>(access).setAlignment(alignment);
}

void place_in_scratch(kernel_module& kernel, scratch_layout& layout) {
  llvm::Function& body = *kernel.body;
  for (llvm::GlobalVariable* variable : tile_variables(*kernel.module)) {
    llvm::convertUsersOfConstantsToInstructions({variable});
    llvm::IRBuilder<> builder(&*body.getEntryBlock().begin());
    variable->replaceAllUsesWith(reserve_aligned(
        builder, layout, body.getDataLayout().getTypeAllocSize(variable->getValueType()),
        variable->getAlign().valueOrOne()));
    variable->eraseFromParent();
  }
  llvm::SmallVector<llvm::AllocaInst*> locals;
  for (llvm::Instruction& instruction : llvm::instructions(body)) {
    if (auto* const local = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      locals.push_back(local);
    else if (auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction))
      narrow_scope(*update);
    else if (auto* const exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
      narrow_scope(*exchange);
  }
  for (llvm::AllocaInst* local : locals)
    place_local(*local, layout);
}

void place_dynamic_tile_memory(llvm::Module& module, scratch_layout& layout) {
  for (llvm::CallInst* call : primitive::calls_of(module, primitive::dynamic_tile_memory)) {
    llvm::IRBuilder<> builder(call);
    primitive::replace(*call, scratch_at(builder, layout.bytes()));
    layout.has_dynamic_memory = true;
  }
}

} // namespace hcamp::compiler::cpu
