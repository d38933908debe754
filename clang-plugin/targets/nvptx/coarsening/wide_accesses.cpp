#include "targets/nvptx/coarsening/wide_accesses.h"

#include "ir/primitives.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::nvptx {
namespace {

bool can_be_wide(llvm::Instruction& access, const axis_analysis& threads) {
  const llvm::Value& address = *llvm::getLoadStorePointerOperand(&access);
  const shape steps = threads.shapes.of(&address);
  const llvm::Type& type = *llvm::getLoadStoreType(&access);
  const unsigned bytes = bytes_of_access(access);
  return !access.isAtomic() && (type.isIntegerTy(8 * bytes) || type.isIEEELikeFPTy()) &&
         llvm::isPowerOf2_32(bytes) && bytes < widest_access_bytes && !steps.is_guess &&
         steps.stride == bytes && follows_from_position(address) &&
         llvm::all_of(
             threads.detours(),
             [&](const detour& way) {
               return way.is_mostly_uniform || !way.blocks.contains(access.getParent());
             });
}

/// Repeats a computation in another function, where it runs whatever guarded the original.
llvm::Value* recompute(llvm::Value& value, llvm::IRBuilder<>& builder,
                       llvm::DenseMap<llvm::Value*, llvm::Value*>& known) {
  if (const auto* const parameter = llvm::dyn_cast<llvm::Argument>(&value))
    return builder.GetInsertBlock()->getParent()->getArg(parameter->getArgNo());
  const auto* const original = llvm::dyn_cast<llvm::Instruction>(&value);
  if (original == nullptr)
    return &value;
  if (llvm::Value* const done = known.lookup(&value))
    return done;
  llvm::Instruction* const copy = original->clone();
  copy->dropPoisonGeneratingAnnotations();
  for (llvm::Use& operand : copy->operands())
    operand = recompute(*operand, builder, known);
  return known[&value] = builder.Insert(copy);
}

} // namespace

unsigned bytes_of_access(llvm::Instruction& access) {
  return access.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&access));
}

llvm::SmallVector<llvm::Instruction*> find_streams(const axis_analysis& threads) {
  if (!threads.flow.loops().empty())
    return {};
  llvm::SmallVector<llvm::Instruction*> streams;
  llvm::DenseMap<const llvm::Value*, const llvm::Value*> address_in_view;
  for (llvm::Instruction& access : llvm::instructions(threads.body)) {
    const llvm::Value* const address = llvm::getLoadStorePointerOperand(&access);
    if (address == nullptr || !threads.shapes.of(address).is_linear())
      continue;
    // Two places in one view, as in a stencil, are seldom both aligned.
    if (!can_be_wide(access, threads) ||
        address_in_view.try_emplace(llvm::getUnderlyingObject(address), address).first->second !=
            address)
      return {};
    streams.push_back(&access);
  }
  return streams;
}

llvm::Function& add_alignment_test(llvm::ArrayRef<llvm::Instruction*> streams, unsigned count) {
  llvm::Function& body = *streams.front()->getFunction();
  llvm::IRBuilder<> builder(body.getContext());
  llvm::Function& test = *llvm::Function::Create(
      llvm::FunctionType::get(builder.getInt1Ty(), body.getFunctionType()->params(), false),
      llvm::GlobalValue::InternalLinkage, "", body.getParent());
  builder.SetInsertPoint(llvm::BasicBlock::Create(body.getContext(), "", &test));
  llvm::DenseMap<llvm::Value*, llvm::Value*> known;
  llvm::Value* excess = builder.getInt32(0);
  for (llvm::Instruction* access : streams) {
    llvm::Value* const address = builder.CreatePtrToInt(
        recompute(*llvm::getLoadStorePointerOperand(access), builder, known), excess->getType());
    excess =
        builder.CreateOr(builder.CreateAnd(address, bytes_of_access(*access) * count - 1), excess);
  }
  builder.CreateRet(builder.CreateIsNull(excess));
  return test;
}

void merge_accesses(llvm::ArrayRef<llvm::Instruction*> streams, const thread_copies& copies) {
  for (llvm::Instruction* first : streams) {
    const llvm::ArrayRef<llvm::Instruction*> parts = copies.at(first);
    llvm::IRBuilder<> builder(first);
    llvm::Type* const type =
        llvm::FixedVectorType::get(llvm::getLoadStoreType(first), parts.size());
    llvm::Value* const address = llvm::getLoadStorePointerOperand(first);
    const llvm::Align alignment(bytes_of_access(*first) * parts.size());
    if (llvm::isa<llvm::LoadInst>(first)) {
      llvm::Value* const elements = builder.CreateAlignedLoad(type, address, alignment);
      for (const auto& [thread, part] : llvm::enumerate(parts))
        part->replaceAllUsesWith(builder.CreateExtractElement(elements, thread));
    } else {
      llvm::Value* elements = llvm::PoisonValue::get(type);
      for (const auto& [thread, part] : llvm::enumerate(parts))
        elements = builder.CreateInsertElement(elements, part->getOperand(0), thread);
      builder.CreateAlignedStore(elements, address, alignment);
    }
    for (llvm::Instruction* part : parts)
      part->eraseFromParent();
  }
}

} // namespace hcamp::compiler::nvptx
