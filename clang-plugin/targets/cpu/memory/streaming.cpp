#include "targets/cpu/memory/streaming.h"

#include "targets/cpu/thread/precomputation.h"
#include "targets/cpu/thread/region_analysis.h"

namespace hcamp::compiler::cpu {
namespace {

constexpr llvm::StringLiteral stream_mark = "hcamp.streams";

llvm::Value* number_of(llvm::IRBuilder<>& builder, store_path path) {
  return builder.getInt32(llvm::to_underlying(path));
}

} // namespace

llvm::Function* make_lead(llvm::Instruction& access) {
  return make_evaluator(*access.getFunction(), [&](llvm::IRBuilder<>& builder, value_source early) {
    llvm::Value* const address = early(llvm::getLoadStorePointerOperand(&access));
    llvm::Value* const gap =
        builder.CreateAnd(builder.CreateNeg(builder.CreateFreeze(
                              builder.CreatePtrToInt(address, builder.getInt32Ty()))),
                          cache_line_bytes - 1);
    return builder.CreateUDiv(gap, builder.getInt32(access_bytes(access)));
  });
}

void mark_streamed_stores(const stream_plan& plan) {
  for (llvm::Instruction* store : plan.stores)
    store->setMetadata(stream_mark, llvm::MDNode::get(store->getContext(), {}));
}

llvm::Value* choose_store_path(llvm::IRBuilder<>& builder, const stream_plan& plan,
                               llvm::ArrayRef<llvm::Value*> extent) {
  if (plan.swept_bytes == 0)
    return number_of(builder, store_path::plain);
  // Beyond the cores' own caches, and about the size of a large last-level cache.
  constexpr double least_prefetched_bytes = 4 << 20, least_streamed_bytes = 32 << 20;
  // The lines at a row's ends go through the caches, and the stores behind them wait for that.
  constexpr double shortest_streamed_row = 2048;
  const auto reaches = [&](unsigned each, llvm::ArrayRef<llvm::Value*> lengths, double least) {
    llvm::Value* bytes = llvm::ConstantFP::get(builder.getFloatTy(), each);
    for (llvm::Value* length : lengths)
      bytes = builder.CreateFMul(bytes, builder.CreateSIToFP(length, bytes->getType()));
    return builder.CreateFCmpOGE(bytes, llvm::ConstantFP::get(bytes->getType(), least));
  };
  llvm::Value* const is_large = reaches(plan.streamed_bytes, extent, least_streamed_bytes);
  llvm::Value* const streams = builder.CreateAnd(
      is_large, reaches(plan.streamed_bytes, extent.take_front(), shortest_streamed_row));
  llvm::Value* const through_caches = builder.CreateSelect(
      reaches(plan.swept_bytes, extent, least_prefetched_bytes),
      number_of(builder, store_path::prefetched), number_of(builder, store_path::plain));
  return builder.CreateSelect(streams, number_of(builder, store_path::past_caches), through_caches);
}

llvm::Value* takes_store_path(llvm::IRBuilder<>& builder, store_path path) {
  return builder.CreateICmpEQ(builder.GetInsertBlock()->getParent()->getArg(output_path),
                              number_of(builder, path));
}

bool may_stream(const llvm::Instruction& store) { return store.hasMetadata(stream_mark); }

} // namespace hcamp::compiler::cpu
