#include "targets/cpu/memory/prefetching.h"

#include "targets/cpu/memory/streaming.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace hcamp::compiler::cpu {

void add_prefetches(llvm::ArrayRef<prefetch> prefetches, region_analysis& analysis) {
  if (prefetches.empty())
    return;
  llvm::SCEVExpander expander(analysis.evolution(), analysis.function.getDataLayout(), "");
  llvm::MapVector<llvm::BasicBlock*, llvm::SmallVector<llvm::Instruction*>> optional;
  for (const auto& [address, bytes_ahead, place, is_for_large_launches] : prefetches) {
    llvm::Value* const bytes = expander.expandCodeFor(bytes_ahead, nullptr, place);
    llvm::IRBuilder<> builder(place);
    llvm::Instruction* const fetch = prefetch_line(builder, builder.CreatePtrAdd(address, bytes));
    if (is_for_large_launches)
      optional[place->getParent()].push_back(fetch);
  }
  for (llvm::Loop* loop : analysis.loops())
    llvm::formLCSSARecursively(*loop, analysis.flow.dominators(), &analysis.loops(), nullptr);
  for (const auto& [block, fetches] : optional) {
    llvm::IRBuilder<> builder(block->getTerminator());
    llvm::Instruction* const if_large = llvm::SplitBlockAndInsertIfThen(
        builder.CreateNot(takes_store_path(builder, store_path::plain)), block->getTerminator(),
        false);
    for (llvm::Instruction* fetch : fetches)
      fetch->moveBefore(if_large);
  }
}

bool is_prefetch(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::prefetch;
}

llvm::Instruction* prefetch_line(llvm::IRBuilder<>& builder, llvm::Value* address) {
  // The second level keeps more fetches in flight than the first.
  constexpr unsigned for_reading = 0, into_second_level = 2, as_data = 1;
  return builder.CreateIntrinsic(llvm::Intrinsic::prefetch, {address->getType()},
                                 {address, builder.getInt32(for_reading),
                                  builder.getInt32(into_second_level), builder.getInt32(as_data)});
}

} // namespace hcamp::compiler::cpu
