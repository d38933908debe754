#include "targets/nvptx/coarsening/unrolling.h"

#include "ir/llvm_passes.h"
#include "targets/nvptx/coarsening/costs.h"
#include "targets/nvptx/coarsening/linear_form.h"
#include "targets/nvptx/coarsening/thread_patch.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace hcamp::compiler::nvptx {
namespace {

unsigned instructions_in(const llvm::Loop& loop) {
  unsigned count = 0;
  for (const llvm::BasicBlock* block : loop.blocks())
    count += block->size();
  return count;
}

/// A loop from `x` to `x + 16` gets a count from 0, since LLVM fears that the sum overflows.
void count_from_zero(const llvm::Loop& loop) {
  using namespace llvm::PatternMatch;
  llvm::ICmpInst* const test = loop.getLatchCmpInst();
  if (test == nullptr || test->isEquality() || !loop.contains(test) ||
      !test->getOperand(0)->getType()->isIntegerTy(32) ||
      !loop.isLoopInvariant(test->getOperand(1)))
    return;
  const auto form_of = [&](const llvm::Value* value) {
    return linear_form(*value, test->isSigned() ? extension::sign : extension::zero,
                       test->getDataLayout());
  };
  const linear_form tested = form_of(test->getOperand(0));
  if (tested.terms.size() != 1 || tested.terms.begin()->second != 1)
    return;
  const auto* const counter = llvm::dyn_cast<llvm::PHINode>(tested.terms.begin()->first.first);
  if (counter == nullptr || counter->getParent() != loop.getHeader() ||
      counter->getType() != test->getOperand(0)->getType())
    return;
  const linear_form next = form_of(counter->getIncomingValueForBlock(loop.getLoopLatch()));
  const linear_form start = form_of(counter->getIncomingValueForBlock(loop.getLoopPreheader()));
  const linear_form limit = form_of(test->getOperand(1));
  if (next.terms != tested.terms || start.terms != limit.terms || start.terms.empty())
    return;
  llvm::IRBuilder<> builder(&loop.getHeader()->front());
  llvm::PHINode* const count = builder.CreatePHI(builder.getInt64Ty(), 2);
  builder.SetInsertPoint(loop.getHeader()->getFirstInsertionPt());
  count->addIncoming(builder.getInt64(start.constant + tested.constant), loop.getLoopPreheader());
  count->addIncoming(builder.CreateNSWAdd(count, builder.getInt64(next.constant)),
                     loop.getLoopLatch());
  builder.SetInsertPoint(test);
  test->replaceAllUsesWith(
      builder.CreateICmp(test->getSignedPredicate(), count, builder.getInt64(limit.constant)));
}

bool indexes_local(const llvm::Loop& loop) {
  return llvm::any_of(loop.blocks(), [](const llvm::BasicBlock* block) {
    return llvm::any_of(*block, [](const llvm::Instruction& instruction) {
      const llvm::Value* const address = accessed_address(instruction);
      return address != nullptr && llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(address));
    });
  });
}

bool is_left_to_compiler(const llvm::Loop& loop) {
  return llvm::hasUnrollTransformation(&loop) == llvm::TM_Unspecified;
}

/// Gives whether there are any.
bool mark_fixed_loops(llvm::Function& body, unsigned largest_innermost) {
  loop_analysis analysis(body);
  const auto loops = analysis.loops().getLoopsInPreorder();
  llvm::for_each(loops, [](const llvm::Loop* loop) { count_from_zero(*loop); });
  std::uint64_t size = body.getInstructionCount();
  llvm::SmallPtrSet<const llvm::Loop*, 8> waiting;
  for (llvm::Loop* loop : llvm::reverse(loops)) {
    const std::uint64_t unrolled =
        std::uint64_t{analysis.evolution().getSmallConstantTripCount(loop)} *
        instructions_in(*loop);
    const unsigned largest = indexes_local(*loop)  ? cost::largest_loop_over_local
                             : loop->isInnermost() ? largest_innermost
                                                   : 0;
    if (waiting.contains(loop) || unrolled == 0 || unrolled > largest ||
        size + unrolled > cost::largest_unrolled_kernel || !is_left_to_compiler(*loop))
      continue;
    size += unrolled;
    llvm::addStringMetadataToLoop(loop, "llvm.loop.unroll.count",
                                  analysis.evolution().getSmallConstantTripCount(loop));
    for (const llvm::Loop* outer = loop; outer != nullptr; outer = outer->getParentLoop())
      waiting.insert(outer);
  }
  return !waiting.empty();
}

unsigned iterations_at_once(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  if (!loop.isInnermost() || !is_left_to_compiler(loop))
    return 1;
  // If the data ends a loop, only one of those iterations still tests the bound on its count.
  const unsigned bound = evolution.getSmallConstantMaxTripCount(&loop);
  const bool is_bounded = !evolution.hasLoopInvariantBackedgeTakenCount(&loop) &&
                          bound > cost::iterations_at_once && llvm::isUInt<24>(bound);
  const unsigned multiple = is_bounded ? bound : evolution.getSmallConstantTripMultiple(&loop);
  const unsigned count = std::min<unsigned>(
      llvm::MinAlign(multiple, cost::iterations_at_once),
      std::bit_floor(cost::largest_loop_of_single_thread / instructions_in(loop)));
  // A loop that is unrolled in part stays so, where LLVM or the driver might have unrolled it
  // whole.
  return is_bounded || count == cost::iterations_at_once || multiple > cost::most_whole_iterations
             ? count
             : 1;
}

void unroll_marked_loops(kernel_module& kernel) {
  run_passes(*kernel.module, "function(loop-unroll<O1;no-partial;no-peeling;no-runtime>,sroa,"
                             "early-cse<memssa>,instcombine,simplifycfg)");
  normalise_control_flow(*kernel.module);
}

} // namespace

void unroll_fixed_loops(kernel_module& kernel, unsigned largest) {
  // Unrolling a loop may fix the counts of those within it, or make room for the one around it.
  constexpr unsigned most_rounds = 3;
  for (unsigned round = 0; round < most_rounds && mark_fixed_loops(*kernel.body, largest); ++round)
    unroll_marked_loops(kernel);
}

void unroll_in_part(kernel_module& kernel) {
  bool has_marked = false;
  {
    loop_analysis analysis(*kernel.body);
    unsigned size = kernel.body->getInstructionCount();
    for (llvm::Loop* loop : analysis.loops().getLoopsInPreorder())
      if (const unsigned count = iterations_at_once(*loop, analysis.evolution());
          count > 1 && size + count * instructions_in(*loop) <= cost::largest_unrolled_kernel) {
        size += count * instructions_in(*loop);
        llvm::addStringMetadataToLoop(loop, "llvm.loop.unroll.count", count);
        has_marked = true;
      }
  }
  if (has_marked)
    unroll_marked_loops(kernel);
}

bool is_walk(const access& use) {
  const std::optional<std::int64_t> step = access_analysis::constant(use.likely_step);
  return step && *step != 0 && std::abs(*step) < widest_access_bytes && use.is_plain() &&
         !llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(use.address)) &&
         use.loop->isInnermost() && use.loop->getExitingBlock() == use.loop->getLoopLatch() &&
         is_left_to_compiler(*use.loop) && instructions_in(*use.loop) <= cost::largest_walk &&
         llvm::all_of(
             use.loop->blocks(),
             [](const llvm::BasicBlock* block) { return llvm::none_of(*block, is_meeting); });
}

void unroll_walks(kernel_module& kernel) {
  constexpr const char* walk_mark = "hcamp.walk";
  {
    const access_analysis analysis = analyse_body(*kernel.body);
    for (const access& use : analysis.accesses())
      if (is_walk(use)) {
        llvm::Loop* const loop = analysis.flow.loop_of(use.instruction->getParent());
        llvm::addStringMetadataToLoop(loop, "llvm.loop.unroll.count", cost::iterations_of_walk);
        llvm::addStringMetadataToLoop(loop, walk_mark);
      }
  }
  unroll_marked_loops(kernel);
  // LLVM has forbidden further unrolling, by which the driver would keep more loads in flight.
  const llvm::LoopInfo loops{llvm::DominatorTree(*kernel.body)};
  for (llvm::Loop* loop : loops.getLoopsInPreorder())
    if (llvm::findOptionMDForLoop(loop, walk_mark) != nullptr)
      loop->setLoopID(nullptr);
}

} // namespace hcamp::compiler::nvptx
