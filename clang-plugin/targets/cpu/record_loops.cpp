#include "targets/cpu/record_loops.h"

#include "lowering/llvm_passes.h"
#include "targets/cpu/region_analysis.h"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace hcamp::compiler::cpu {
namespace {

constexpr llvm::StringLiteral distant_mark = "hcamp.distant_rows";

bool is_short_and_even(const llvm::Loop& loop, const shape_analysis& shapes) {
  constexpr unsigned most_instructions = 24;
  const llvm::BasicBlock& body = *loop.getHeader();
  return loop.getNumBlocks() == 1 && body.size() <= most_instructions && !shapes.diverges(&loop) &&
         llvm::none_of(body, std::mem_fn(&llvm::Instruction::mayHaveSideEffects));
}

/// Turns `data[start + k]` into `(data + start)[k]`, so that the row's address is computed once
/// and LLVM sees the step.
void split_off_row(llvm::LoadInst& load, const llvm::Loop& loop, const shape_analysis& shapes) {
  using namespace llvm::PatternMatch;
  auto* const element = llvm::dyn_cast<llvm::GetElementPtrInst>(load.getPointerOperand());
  llvm::Value* start = nullptr;
  llvm::Value* along = nullptr;
  const auto is_invariant = [&](const llvm::Value* part) { return loop.isLoopInvariant(part); };
  if (element == nullptr || !shapes.of(element).is_varying() ||
      !llvm::all_of(llvm::drop_end(element->operands()), is_invariant) ||
      !match((element->op_end() - 1)->get(),
             m_SExtLike(m_NSWAddLike(m_Value(start), m_Value(along)))))
    return;
  if (!loop.isLoopInvariant(start))
    std::swap(start, along);
  if (!loop.isLoopInvariant(start) || !shapes.of(along).is_uniform())
    return;
  llvm::IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
  llvm::SmallVector<llvm::Value*> path(element->indices());
  path.back() = builder.CreateSExt(start, builder.getInt64Ty());
  llvm::Value* const row =
      builder.CreateGEP(element->getSourceElementType(), element->getPointerOperand(), path);
  builder.SetInsertPoint(&load);
  load.setOperand(0, builder.CreateGEP(element->getResultElementType(), row,
                                       builder.CreateSExt(along, builder.getInt64Ty())));
}

void split_off_rows(llvm::Function& region) {
  const control_flow flow(region);
  const shape_analysis shapes = analyse_lanes(region, flow);
  for (const llvm::Loop* loop : flow.loops().getLoopsInPreorder())
    if (is_short_and_even(*loop, shapes))
      for (llvm::Instruction& instruction : *loop->getHeader())
        if (auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
          split_off_row(*load, *loop, shapes);
}

/// Gives false if the loop is of another kind.
bool request_unrolling(llvm::Loop& loop, region_analysis& analysis) {
  if (!is_short_and_even(loop, analysis.shapes))
    return false;
  unsigned iterations = 0;
  for (llvm::Instruction& load : *loop.getHeader()) {
    if (!is_plain_access(load))
      continue;
    const shape address = analysis.address_shape(load);
    if ((!address.is_varying() && address.stride <= access_bytes(load)) ||
        region_analysis::constant(analysis.step_in_loop(load)) != access_bytes(load))
      continue;
    const bool is_distant = address.is_varying() || address.stride >= cache_line_bytes;
    if (is_distant)
      load.setMetadata(distant_mark, llvm::MDNode::get(load.getContext(), {}));
    iterations = std::max(iterations, is_distant ? 8U : 4U);
  }
  if (iterations != 0)
    llvm::addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", iterations);
  return iterations != 0;
}

} // namespace

void unroll_record_loops(llvm::Module& module) {
  bool has_found = false;
  for (llvm::Function& region : module) {
    if (region.isDeclaration())
      continue;
    split_off_rows(region);
    region_analysis analysis(region);
    for (llvm::Loop* loop : analysis.flow.loops().getLoopsInPreorder())
      has_found |= request_unrolling(*loop, analysis);
  }
  if (!has_found)
    return;
  run_passes(module,
             "function(adce,loop-unroll<O1;no-peeling;no-upperbound>,early-cse,simplifycfg)");
  normalise_control_flow(module);
}

bool walks_distant_rows(const llvm::Loop* loop) {
  return llvm::any_of(*loop->getHeader(), [](const llvm::Instruction& instruction) {
    return instruction.hasMetadata(distant_mark);
  });
}

} // namespace hcamp::compiler::cpu
