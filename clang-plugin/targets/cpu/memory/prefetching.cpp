#include "targets/cpu/memory/prefetching.h"

#include "targets/cpu/memory/streaming.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace hcamp::compiler::cpu {

void add_prefetches(llvm::ArrayRef<prefetch> prefetches, region_analysis& analysis) {
  if (prefetches.empty())
    return;
  llvm::SCEVExpander expander(analysis.evolution(), analysis.function.getDataLayout(), "");
  for (const auto& [address, bytes_ahead, place, into, is_for_large_launches] : prefetches) {
    llvm::Value* bytes = expander.expandCodeFor(bytes_ahead, nullptr, place);
    llvm::IRBuilder<> builder(place);
    if (is_for_large_launches)
      bytes = builder.CreateSelect(takes_store_path(builder, store_path::plain),
                                   builder.getInt64(0), bytes);
    prefetch_line(builder, builder.CreatePtrAdd(address, bytes), into);
  }
  for (llvm::Loop* loop : analysis.loops())
    llvm::formLCSSARecursively(*loop, analysis.flow.dominators(), &analysis.loops(), nullptr);
}

bool is_prefetch(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::prefetch;
}

void prefetch_line(llvm::IRBuilder<>& builder, llvm::Value* address, cache into) {
  constexpr unsigned for_reading = 0, as_data = 1;
  builder.CreateIntrinsic(llvm::Intrinsic::prefetch, {address->getType()},
                          {address, builder.getInt32(for_reading),
                           builder.getInt32(llvm::to_underlying(into)), builder.getInt32(as_data)});
}

void prefetch_further_in_row(llvm::IRBuilder<>& builder, llvm::Value* address) {
  prefetch_line(builder, builder.CreatePtrAdd(address, builder.getInt64(bytes_ahead_in_row)));
}

} // namespace hcamp::compiler::cpu
