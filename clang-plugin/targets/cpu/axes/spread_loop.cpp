#include "targets/cpu/axes/axes.h"
#include "targets/cpu/thread/precomputation.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace hcamp::compiler::cpu {
namespace {

const llvm::SCEVAddRecExpr* as_counter(llvm::PHINode& phi, llvm::ScalarEvolution& evolution) {
  const auto* const walk = evolution.isSCEVable(phi.getType())
                               ? llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(&phi))
                               : nullptr;
  return walk != nullptr && walk->getLoop()->getHeader() == phi.getParent() && walk->isAffine() &&
                 region_analysis::constant(walk->getOperand(1))
             ? walk
             : nullptr;
}

/// The views that the loop writes, if each iteration has its own elements of them, in a row that is
/// far from the next thread's.
llvm::SmallVector<capture*> find_written_rows(const llvm::Loop& loop, region_analysis& analysis,
                                              kernel_interface& interface) {
  llvm::MapVector<capture*, const access*> stores;
  for (const access& each : analysis.accesses())
    if (each.writes())
      stores.insert({interface.view_at(each.view), &each});
  if (stores.contains(nullptr))
    return {};
  for (const access& each : analysis.accesses()) {
    capture* const view = interface.view_at(each.view);
    const access* const store = stores.lookup(view);
    if (view == nullptr && each.is_global &&
        !llvm::isa<llvm::Constant>(llvm::getUnderlyingObject(each.address)))
      return {};
    if (store == nullptr)
      continue;
    const std::int64_t step = std::abs(region_analysis::constant(store->likely_step).value_or(0));
    const std::optional<std::int64_t> distance =
        analysis.distance(*store->instruction, *each.instruction);
    if (each.loop != &loop || step >= cache_line_bytes || shares_lines(each.along_row) ||
        !distance || *distance < 0 || *distance + each.bytes > step)
      return {};
  }
  return llvm::to_vector(llvm::make_first_range(stores));
}

} // namespace

llvm::Function* spread_loop(llvm::Function& body, kernel_interface& interface) {
  region_analysis analysis(body);
  llvm::ScalarEvolution& evolution = analysis.evolution();
  if (analysis.loops().getTopLevelLoops().size() != 1 || interface.proof.claims.empty() ||
      interface.range_flag_offset != 0 ||
      llvm::any_of(llvm::instructions(body), [](const llvm::Instruction& instruction) {
        return instruction.mayHaveSideEffects() && !is_plain_access(instruction);
      }))
    return nullptr;
  const llvm::Loop& loop = **analysis.loops().begin();
  const llvm::SCEV* const rounds = evolution.getBackedgeTakenCount(&loop);
  const auto written = find_written_rows(loop, analysis, interface);
  // The launch has proved such an access to stay in its view, so the count fits an int.
  const bool is_bounded = llvm::any_of(analysis.accesses(), [&](const access& each) {
    return each.loop == &loop && each.view && region_analysis::constant(each.likely_step) &&
           analysis.flow.dominators().dominates(each.instruction->getParent(), loop.getLoopLatch());
  });
  llvm::Instruction* const before = loop.getLoopPreheader()->getTerminator();
  llvm::SCEVExpander expander(evolution, body.getDataLayout(), "");
  if (written.empty() || !is_bounded || loop.getExitingBlock() != loop.getLoopLatch() ||
      llvm::isa<llvm::SCEVCouldNotCompute>(rounds) || !expander.isSafeToExpandAt(rounds, before) ||
      llvm::any_of(loop.getHeader()->phis(),
                   [&](llvm::PHINode& phi) { return as_counter(phi, evolution) == nullptr; }))
    return nullptr;
  llvm::IRBuilder<> builder(before);
  llvm::Value* const last = expander.expandCodeFor(
      evolution.getTruncateOrZeroExtend(rounds, builder.getInt32Ty()), nullptr, before);
  if (!is_same_in_launch(*last))
    return nullptr;

  llvm::Function* const row_length =
      make_evaluator(body, [&](llvm::IRBuilder<>& early_builder, value_source early) {
        return early_builder.CreateAdd(early(last), early_builder.getInt32(1));
      });
  for (capture* view : written)
    view->flags |= HCAMP_CAPTURE_APART;
  llvm::Value* const x = body.getArg(thread_x);
  llvm::SmallVector<std::pair<llvm::PHINode*, const llvm::SCEVAddRecExpr*>> counters;
  for (llvm::PHINode& phi : loop.getHeader()->phis())
    counters.emplace_back(&phi, as_counter(phi, evolution));
  x->replaceAllUsesWith(body.getArg(thread_y));
  for (const auto& [phi, walk] : counters) {
    llvm::Value* const start = phi->getIncomingValueForBlock(before->getParent());
    llvm::ConstantInt* const step = llvm::cast<llvm::SCEVConstant>(walk->getOperand(1))->getValue();
    const bool never_wraps = walk->hasNoSignedWrap() && step->isOne();
    llvm::Value* const way = builder.CreateMul(builder.CreateSExtOrTrunc(x, step->getType()), step);
    phi->replaceAllUsesWith(start->getType()->isPointerTy()
                                ? builder.CreatePtrAdd(start, way)
                                : builder.CreateAdd(start, way, "", false, never_wraps));
  }
  auto* const latch = llvm::cast<llvm::BranchInst>(loop.getLoopLatch()->getTerminator());
  latch->setCondition(builder.getInt1(latch->getSuccessor(0) != loop.getHeader()));
  return row_length;
}

} // namespace hcamp::compiler::cpu
