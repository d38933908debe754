#include "targets/cpu/memory/own_loops.h"

#include "ir/passes.h"
#include "lowering/math_functions.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/DemandedBits.h>
#include <llvm/Analysis/IVDescriptors.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>

namespace hcamp::compiler::cpu {
namespace {

/// If the loop walks along the threads' own elements, or was unrolled and walks down their rows:
/// the size of the smallest.
std::optional<std::int64_t> element_walked(const llvm::Loop& loop, region_analysis& analysis) {
  constexpr std::int64_t shortest_run = 8, most_streams = 4;
  llvm::SmallVector<const access*> own;
  std::size_t walks = 0, neighbours = 0;
  for (const access* each : analysis.accesses_in(loop)) {
    if (each->along_row.is_uniform() || loop.isLoopInvariant(each->address))
      continue;
    if (each->along_row.is_linear() &&
        std::abs(each->along_row.stride) < shortest_run * each->bytes)
      return std::nullopt;
    const auto is_before = [&](const access* earlier) {
      return analysis.distance(*earlier->instruction, *each->instruction) == each->bytes;
    };
    walks += region_analysis::constant(each->likely_step) == each->bytes ? 1 : 0;
    neighbours += each->bytes < 4 && !each->writes() &&
                          llvm::any_of(llvm::ArrayRef(own).take_back(most_streams), is_before)
                      ? 1
                      : 0;
    own.push_back(each);
  }
  const unsigned rounds = analysis.evolution().getSmallConstantMaxTripCount(&loop);
  const bool all_walk_far = walks == own.size() && (rounds == 0 || rounds >= shortest_run);
  const bool most_are_neighbours = neighbours * shortest_run >= own.size() * (shortest_run - 1);
  if (own.empty() || (!all_walk_far && !most_are_neighbours))
    return std::nullopt;
  return std::ranges::min(own, {}, &access::bytes)->bytes;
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

/// The order of a sum matters for floats, but not for integers.
bool has_independent_steps(llvm::Loop& loop, region_analysis& analysis) {
  const auto has_vector_form = [&](llvm::Instruction& step) {
    if (auto* const phi = llvm::dyn_cast<llvm::PHINode>(&step);
        phi != nullptr && phi->getParent() == loop.getHeader())
      return phi->getType()->isIntOrPtrTy() &&
             (llvm::isa<llvm::SCEVAddRecExpr>(analysis.evolution().getSCEV(phi)) ||
              as_sum(*phi, loop, analysis));
    const auto* const call = llvm::dyn_cast<llvm::CallInst>(&step);
    return call == nullptr || (llvm::isTriviallyVectorizable(call->getIntrinsicID()) &&
                               !find_math_function(*call->getCalledFunction()));
  };
  const auto dependences = analysis.dependences_in(loop);
  return loop.getExitingBlock() == loop.getLoopLatch() &&
         llvm::all_of(
             loop.blocks(),
             [&](llvm::BasicBlock* block) { return llvm::all_of(*block, has_vector_form); }) &&
         dependences->canVectorizeMemory() &&
         !dependences->hasLoadStoreDependenceInvolvingLoopInvariantAddress();
}

} // namespace

bool suits_own_loops(region_analysis& analysis) {
  if (!is_enabled(pass::own_loops))
    return false;
  bool has_own = false, has_other = false;
  for (llvm::Loop* loop : analysis.loops().getLoopsInPreorder()) {
    const auto bytes = loop->isInnermost() ? element_walked(*loop, analysis) : std::nullopt;
    const bool is_own = bytes && has_independent_steps(*loop, analysis);
    // Nothing that the other loops gain from lanes makes up for gathering bytes or shorts.
    if (is_own && *bytes < 4)
      return true;
    has_own |= is_own;
    // A loop whose indices are tested tends to be the spare copy of another.
    has_other |=
        !is_own && loop->isInnermost() && llvm::none_of(*loop->getHeader(), ranges::is_range_test);
  }
  return has_own && !has_other;
}

void start_sums_at_zero(region_analysis& analysis) {
  for (llvm::Loop* loop : analysis.loops().getLoopsInPreorder()) {
    if (loop->isOutermost() || !loop->isInnermost() ||
        loop->getExitingBlock() != loop->getLoopLatch())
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
