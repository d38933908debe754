#include "targets/cpu/atomics/atomics.h"

#include "analysis/accumulators.h"
#include "analysis/roots.h"

#include <llvm/ADT/MapVector.h>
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

llvm::Value* lies_within(llvm::IRBuilder<>& builder, llvm::AtomicRMWInst& update,
                         llvm::Value* begin, llvm::Value* bytes) {
  const llvm::DataLayout& layout = update.getDataLayout();
  const auto distance_to = [&](llvm::Value* address) {
    return builder.CreateSub(builder.CreatePtrToInt(address, begin->getType()), begin);
  };
  llvm::MapVector<llvm::Value*, llvm::APInt> terms;
  llvm::APInt constant(64, 0);
  llvm::Value* root = update.getPointerOperand();
  while (auto* const step = llvm::dyn_cast<llvm::GEPOperator>(root))
    root = step->collectOffset(layout, 64, terms, constant)
               ? step->getPointerOperand()
               : llvm::PoisonValue::get(root->getType());
  const std::uint64_t size = layout.getTypeStoreSize(update.getType());
  auto* const index = terms.size() == 1 && terms.front().second == size
                          ? llvm::dyn_cast<llvm::CastInst>(terms.front().first)
                          : nullptr;
  if (!llvm::isa_and_nonnull<llvm::SExtInst, llvm::ZExtInst>(index) || !place_in_block(root) ||
      index->getSrcTy()->getIntegerBitWidth() > 32 || !constant.isIntN(20))
    return builder.CreateICmpULT(distance_to(update.getPointerOperand()), bytes);
  // Vector code tests twice as many lanes at once in 32 bits. A window holds its pointer and has at
  // most 1 GiB, so no sum wraps into it.
  const auto in_elements = [&](llvm::Value* distance) {
    return builder.CreateTrunc(builder.CreateAShr(distance, llvm::Log2_64(size)),
                               builder.getInt32Ty());
  };
  llvm::Value* const first =
      in_elements(builder.CreateAdd(distance_to(root), builder.getInt(constant)));
  llvm::Value* const number = builder.CreateIntCast(index->getOperand(0), first->getType(),
                                                    llvm::isa<llvm::SExtInst>(index));
  llvm::Value* const is_inside =
      builder.CreateICmpULT(builder.CreateAdd(number, first), in_elements(bytes));
  return llvm::isa<llvm::SExtInst>(index)
             ? is_inside
             : builder.CreateAnd(is_inside, builder.CreateIsNotNeg(number));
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
  llvm::Value* const bytes = read(offsetof(hcamp_accumulator_window, bytes));
  llvm::Value* const is_inside =
      is_view
          ? builder.CreateIsNotNull(bytes)
          : lies_within(builder, update, read(offsetof(hcamp_accumulator_window, begin)), bytes);
  llvm::Instruction* if_inside = nullptr;
  llvm::Instruction* otherwise = nullptr;
  llvm::SplitBlockAndInsertIfThenElse(
      is_inside, &update, &if_inside, &otherwise,
      llvm::MDBuilder(update.getContext()).createLikelyBranchWeights());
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
