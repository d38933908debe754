#include "targets/cpu/streaming.h"

#include "targets/cpu/precomputation.h"
#include "targets/cpu/region_analysis.h"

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

bool may_stream(const llvm::Instruction& store) { return store.hasMetadata(stream_mark); }

} // namespace hcamp::compiler::cpu
