#include "targets/cpu/atomics/private_copies.h"

#include "analysis/accumulators.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace hcamp::compiler::cpu {
namespace {

/// Shifts the base, which all lanes share, and not each lane's address.
llvm::Value* shifted(llvm::IRBuilder<>& builder, llvm::Value* address, llvm::Value* shift) {
  auto* const step = llvm::dyn_cast<llvm::GetElementPtrInst>(address);
  if (step == nullptr)
    return builder.CreatePtrAdd(address, shift);
  llvm::Instruction* const copy = step->clone();
  copy->setOperand(0, shifted(builder, step->getPointerOperand(), shift));
  return builder.Insert(copy);
}

void add_private_twin(llvm::AtomicRMWInst& update, bool is_view, std::uint64_t window) {
  llvm::IRBuilder<> builder(&update);
  const auto read = [&](std::size_t field) {
    llvm::LoadInst* const load = builder.CreateLoad(
        builder.getInt64Ty(), builder.CreateInBoundsPtrAdd(update.getFunction()->getArg(0),
                                                           builder.getInt64(window + field)));
    load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                      llvm::MDNode::get(update.getContext(), {}));
    return load;
  };
  llvm::Value* place = builder.getInt64(0);
  if (!is_view) {
    place = builder.CreatePtrToInt(update.getPointerOperand(), place->getType());
    place = builder.CreateSub(place, read(offsetof(hcamp_accumulator_window, begin)));
  }
  llvm::Instruction* if_inside = nullptr;
  llvm::Instruction* otherwise = nullptr;
  llvm::SplitBlockAndInsertIfThenElse(
      builder.CreateICmpULT(place, read(offsetof(hcamp_accumulator_window, bytes))), &update,
      &if_inside, &otherwise, llvm::MDBuilder(update.getContext()).createLikelyBranchWeights());
  update.moveBefore(otherwise);
  builder.SetInsertPoint(if_inside);
  builder.CreateAtomicRMW(
      update.getOperation(),
      shifted(builder, update.getPointerOperand(), read(offsetof(hcamp_accumulator_window, shift))),
      update.getValOperand(), update.getAlign(), llvm::AtomicOrdering::Monotonic,
      llvm::SyncScope::SingleThread);
}

} // namespace

std::vector<hcamp_accumulator> use_private_copies(llvm::Function& body,
                                                  const kernel_interface& interface) {
  std::vector<hcamp_accumulator> table;
  std::uint64_t end = llvm::alignTo(interface.argument_bytes, alignof(hcamp_accumulator_window));
  for (const accumulator& found : find_accumulators(body, interface)) {
    for (llvm::AtomicRMWInst* update : found.updates)
      add_private_twin(*update, found.is_view, end);
    end += sizeof(hcamp_accumulator_window);
    body.addDereferenceableParamAttr(0, end);
    table.push_back(found.description);
  }
  return table;
}

} // namespace hcamp::compiler::cpu
