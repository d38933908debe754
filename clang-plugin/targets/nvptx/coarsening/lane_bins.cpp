#include "targets/nvptx/coarsening/lane_bins.h"

#include "analysis/roots.h"
#include "ir/primitives.h"
#include "lowering/tile_memory.h"
#include "targets/nvptx/coarsening/costs.h"
#include "targets/nvptx/coarsening/mapping.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace hcamp::compiler::nvptx {
namespace {

constexpr unsigned word_bytes = sizeof(std::uint32_t);

bool is_blind_addition(const llvm::User& user) {
  const auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(&user);
  return update != nullptr && update->use_empty() && !update->isVolatile() &&
         (update->getOperation() == llvm::AtomicRMWInst::Add ||
          update->getOperation() == llvm::AtomicRMWInst::Sub);
}

bool is_used_as_bins(const llvm::Value& address, const access_analysis& kernel) {
  return llvm::all_of(address.users(), [&](const llvm::User* user) {
    if (llvm::isa<llvm::GEPOperator>(user))
      return is_used_as_bins(*user, kernel);
    const auto* const instruction = llvm::dyn_cast<llvm::Instruction>(user);
    const access* const use = instruction != nullptr ? kernel.find(*instruction) : nullptr;
    return use != nullptr && instruction->getAccessType()->isIntegerTy(8 * word_bytes) &&
           (is_blind_addition(*user) ||
            (use->is_plain() && use->loop == nullptr &&
             llvm::getLoadStoreAlignment(use->instruction) >= word_bytes));
  });
}

llvm::Value* offset_in_variable(llvm::IRBuilder<>& builder, llvm::Value* address) {
  auto* const step = llvm::dyn_cast<llvm::GEPOperator>(address);
  if (step == nullptr)
    return builder.getInt64(0);
  llvm::Value* const own =
      llvm::emitGEPOffset(&builder, builder.GetInsertBlock()->getDataLayout(), step);
  return builder.CreateAdd(own, offset_in_variable(builder, step->getPointerOperand()));
}

void spread_access(const access& use, llvm::GlobalVariable& copies) {
  llvm::IRBuilder<> builder(use.instruction);
  llvm::Type* const word = builder.getInt32Ty();
  llvm::Value* const lane =
      builder.CreateIntrinsic(llvm::Intrinsic::nvvm_read_ptx_sreg_laneid, {}, {});
  llvm::Value* const first =
      builder.CreatePtrAdd(&copies, builder.CreateMul(offset_in_variable(builder, use.address),
                                                      builder.getInt64(cost::copies_of_bin)));
  const auto copy = [&](llvm::Value* number) { return builder.CreateGEP(word, first, number); };
  if (!use.is_plain())
    return use.instruction->setOperand(0, copy(builder.CreateAnd(lane, cost::copies_of_bin - 1)));

  // Neighbouring bins start in the same few banks, so the lanes go through them in other orders.
  llvm::Value* const start =
      builder.CreateUDiv(lane, builder.getInt32(warp_threads / cost::copies_of_bin));
  llvm::Value* sum = builder.getInt32(0);
  for (unsigned turn = 0; turn < cost::copies_of_bin; ++turn) {
    llvm::Value* const number =
        builder.CreateAnd(builder.CreateXor(start, turn), cost::copies_of_bin - 1);
    // Threads that store the same value to one bin must agree on where it goes.
    if (use.writes())
      builder.CreateStore(builder.CreateSelect(builder.CreateIsNull(number),
                                               use.instruction->getOperand(0), builder.getInt32(0)),
                          copy(number));
    else
      sum = builder.CreateAdd(builder.CreateLoad(word, copy(number)), sum);
  }
  if (!use.writes())
    use.instruction->replaceAllUsesWith(sum);
}

} // namespace

llvm::SmallVector<llvm::GlobalVariable*> find_bins(const access_analysis& kernel) {
  llvm::Module& module = *kernel.function.getParent();
  llvm::SmallVector<llvm::GlobalVariable*> found;
  if (primitive::first_call_of(module, primitive::dynamic_tile_memory) != nullptr)
    return found;
  std::uint64_t bytes = tile_bytes_of(module);
  for (llvm::GlobalVariable* variable : tile_variables(module)) {
    const std::uint64_t added =
        (cost::copies_of_bin - 1) * variable_bytes(*variable, module.getDataLayout());
    const bool has_busy_bins = llvm::any_of(kernel.accesses(), [&](const access& use) {
      return use.loop != nullptr && without_offsets(use.address) == variable;
    });
    if (has_busy_bins && bytes + added <= cost::bytes_with_copies_of_bins &&
        is_used_as_bins(*variable, kernel)) {
      found.push_back(variable);
      bytes += added;
    }
  }
  return found;
}

void give_lanes_own_bins(const access_analysis& kernel) {
  llvm::SmallVector<llvm::Instruction*> replaced;
  for (llvm::GlobalVariable* bins : find_bins(kernel)) {
    llvm::GlobalVariable* const copies = add_tile_variable(
        *bins->getParent(), llvm::ArrayType::get(bins->getValueType(), cost::copies_of_bin),
        llvm::Align(word_bytes));
    for (const access& use : kernel.accesses())
      if (without_offsets(use.address) == bins) {
        spread_access(use, *copies);
        if (use.is_plain())
          replaced.push_back(use.instruction);
      }
  }
  for (llvm::Instruction* plain : replaced)
    plain->eraseFromParent();
}

} // namespace hcamp::compiler::nvptx
