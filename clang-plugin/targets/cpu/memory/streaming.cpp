#include "targets/cpu/memory/streaming.h"

#include "targets/cpu/thread/precomputation.h"
#include "targets/cpu/thread/region_analysis.h"

#include <llvm/IR/InstIterator.h>

#include <set>

namespace hcamp::compiler::cpu {
namespace {

constexpr llvm::StringLiteral stream_mark = "hcamp.streams";

/// Such as `i % 256` and `i ^ 1`, which do best if groups start at round numbers.
bool cuts_index_into_pieces(const llvm::Instruction& instruction, const shape_analysis& shapes) {
  const unsigned opcode = instruction.getOpcode();
  return (instruction.isIntDivRem() || opcode == llvm::Instruction::And ||
          opcode == llvm::Instruction::Xor || opcode == llvm::Instruction::LShr ||
          opcode == llvm::Instruction::AShr) &&
         shapes.of(instruction.getOperand(0)).is_linear();
}

llvm::Value* number_of(llvm::IRBuilder<>& builder, store_path path) {
  return builder.getInt32(llvm::to_underlying(path));
}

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

} // namespace

stream_plan plan_streaming(llvm::Function& region) {
  const region_analysis analysis(region);
  llvm::SmallVector<llvm::Instruction*> sweeps;
  std::set<std::optional<std::int64_t>> read_views;
  bool orders_memory = false;
  for (llvm::Instruction& instruction : llvm::instructions(region)) {
    if (cuts_index_into_pieces(instruction, analysis.shapes))
      return {};
    orders_memory |= instruction.isAtomic() || instruction.isVolatile();
    const llvm::Value* const address = llvm::getLoadStorePointerOperand(&instruction);
    if (!is_plain_access(instruction) || !may_be_global(address))
      continue;
    if (llvm::isa<llvm::LoadInst>(instruction))
      read_views.insert(view_of(address));
    const shape form = analysis.shapes.of(address);
    if (form.is_linear() && form.stride == access_bytes(instruction) && view_of(address) &&
        analysis.flow.loop_of(instruction.getParent()) == nullptr && inputs_of(*address))
      sweeps.push_back(&instruction);
  }
  if (sweeps.empty())
    return {};

  stream_plan plan;
  std::set<std::int64_t> streamed_views;
  for (llvm::Instruction* access : sweeps) {
    const std::optional<std::int64_t> view = view_of(llvm::getLoadStorePointerOperand(access));
    if (orders_memory || read_views.contains(view))
      continue;
    access->setMetadata(stream_mark, llvm::MDNode::get(region.getContext(), {}));
    if (streamed_views.insert(*view).second)
      plan.streamed_bytes += access_bytes(*access);
  }
  const auto* const store = llvm::find_if(sweeps, llvm::IsaPred<llvm::StoreInst>);
  plan.lead = make_lead(store != sweeps.end() ? **store : *sweeps.front());
  return plan;
}

llvm::Value* choose_store_path(llvm::IRBuilder<>& builder, const stream_plan& plan,
                               llvm::ArrayRef<llvm::Value*> extent) {
  // Beyond the cores' own caches, and about the size of a large last-level cache.
  constexpr double least_prefetched_bytes = 4 << 20, least_streamed_bytes = 32 << 20;
  // The lines at a row's ends go through the caches, and the stores behind them wait for that.
  constexpr double shortest_streamed_row = 2048;
  const auto writes = [&](llvm::ArrayRef<llvm::Value*> lengths, double least) {
    llvm::Value* bytes = llvm::ConstantFP::get(builder.getFloatTy(), plan.streamed_bytes);
    for (llvm::Value* length : lengths)
      bytes = builder.CreateFMul(bytes, builder.CreateSIToFP(length, bytes->getType()));
    return builder.CreateFCmpOGE(bytes, llvm::ConstantFP::get(bytes->getType(), least));
  };
  llvm::Value* const is_large = writes(extent, least_streamed_bytes);
  llvm::Value* const streams =
      builder.CreateAnd(is_large, writes(extent.take_front(), shortest_streamed_row));
  llvm::Value* const through_caches = builder.CreateSelect(
      writes(extent, least_prefetched_bytes), number_of(builder, store_path::prefetched),
      number_of(builder, store_path::plain));
  return builder.CreateSelect(streams, number_of(builder, store_path::past_caches), through_caches);
}

llvm::Value* takes_store_path(llvm::IRBuilder<>& builder, store_path path) {
  return builder.CreateICmpEQ(builder.GetInsertBlock()->getParent()->getArg(output_path),
                              number_of(builder, path));
}

bool may_stream(const llvm::Instruction& store) { return store.hasMetadata(stream_mark); }

} // namespace hcamp::compiler::cpu
