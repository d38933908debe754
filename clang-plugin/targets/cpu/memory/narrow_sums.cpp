#include "targets/cpu/memory/narrow_sums.h"

#include "ir/passes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/DemandedBits.h>
#include <llvm/Analysis/IVDescriptors.h>
#include <llvm/IR/IRBuilder.h>

namespace hcamp::compiler::cpu {
namespace {

/// The loop walks along the elements, or was unrolled and walks down their rows.
bool reads_narrow_runs(const llvm::Loop& loop, region_analysis& analysis) {
  constexpr std::int64_t shortest_run = 8, widest_element = 2, most_streams = 4;
  llvm::SmallVector<llvm::Instruction*> loads;
  std::size_t walks = 0, neighbours = 0;
  for (llvm::Instruction& step : *loop.getHeader()) {
    if (step.mayHaveSideEffects())
      return false;
    const access* const each = analysis.find(step);
    if (each == nullptr || each->along_row.is_uniform())
      continue;
    if (each->bytes > widest_element ||
        (each->along_row.is_linear() &&
         std::abs(each->along_row.stride) < shortest_run * each->bytes))
      return false;
    const auto is_before = [&](llvm::Instruction* earlier) {
      return analysis.distance(*earlier, step) == each->bytes;
    };
    walks += region_analysis::constant(each->likely_step) == each->bytes ? 1 : 0;
    neighbours += llvm::any_of(llvm::ArrayRef(loads).take_back(most_streams), is_before) ? 1 : 0;
    loads.push_back(&step);
  }
  const unsigned rounds = analysis.evolution().getSmallConstantMaxTripCount(&loop);
  return !loads.empty() && ((walks == loads.size() && (rounds == 0 || rounds >= shortest_run)) ||
                            neighbours * shortest_run >= loads.size() * (shortest_run - 1));
}

std::optional<llvm::RecurrenceDescriptor> as_sum(llvm::PHINode& phi, llvm::Loop& loop,
                                                 region_analysis& analysis) {
  llvm::AssumptionCache assumptions(analysis.function);
  llvm::DemandedBits bits(analysis.function, assumptions,
                          const_cast<llvm::DominatorTree&>(analysis.flow.dominators()));
  llvm::RecurrenceDescriptor sum;
  return llvm::RecurrenceDescriptor::isReductionPHI(&phi, &loop, sum, &bits) ? std::optional(sum)
                                                                             : std::nullopt;
}

} // namespace

bool sums_narrow_elements(llvm::Loop& loop, region_analysis& analysis) {
  if (loop.getNumBlocks() != 1 || !is_enabled(pass::narrow_sums) ||
      !reads_narrow_runs(loop, analysis) ||
      !analysis.evolution().hasLoopInvariantBackedgeTakenCount(&loop))
    return false;
  return llvm::all_of(loop.getHeader()->phis(), [&](llvm::PHINode& phi) {
    return phi.getType()->isIntOrPtrTy() &&
           (llvm::isa<llvm::SCEVAddRecExpr>(analysis.evolution().getSCEV(&phi)) ||
            as_sum(phi, loop, analysis));
  });
}

void start_sums_at_zero(region_analysis& analysis) {
  for (llvm::Loop* loop : analysis.loops().getLoopsInPreorder()) {
    if (loop->isOutermost() || !sums_narrow_elements(*loop, analysis))
      continue;
    for (llvm::PHINode& phi : loop->getHeader()->phis()) {
      const std::optional<llvm::RecurrenceDescriptor> sum = as_sum(phi, *loop, analysis);
      if (!sum || sum->getRecurrenceKind() != llvm::RecurKind::Add)
        continue;
      llvm::Value* const start = sum->getRecurrenceStartValue();
      phi.setIncomingValueForBlock(loop->getLoopPreheader(),
                                   llvm::Constant::getNullValue(phi.getType()));
      // The partial sums are others now, and might overflow where the old ones did not.
      llvm::SetVector<llvm::Value*> chain;
      chain.insert(&phi);
      for (std::size_t next = 0; next < chain.size(); ++next)
        for (llvm::User* user : chain[next]->users())
          if (auto* const step = llvm::cast<llvm::Instruction>(user);
              loop->contains(step) && chain.insert(step))
            step->dropPoisonGeneratingFlags();
      llvm::BasicBlock* const exit = loop->getExitBlock();
      llvm::IRBuilder<> builder(exit, exit->getFirstNonPHIIt());
      for (llvm::PHINode& result : exit->phis()) {
        if (result.getIncomingValue(0) != sum->getLoopExitInstr())
          continue;
        const auto uses = llvm::to_vector(llvm::make_pointer_range(result.uses()));
        llvm::Value* const whole = builder.CreateZExt(
            builder.CreateTrunc(builder.CreateAdd(&result, start), sum->getRecurrenceType()),
            phi.getType());
        for (llvm::Use* use : uses)
          use->set(whole);
      }
    }
  }
}

} // namespace hcamp::compiler::cpu
