#include "ranges/loop_tests.h"

#include "analysis/loop_analysis.h"
#include "ir/llvm_passes.h"
#include "ranges/bounds.h"
#include "ranges/plan.h"

#include <llvm/Analysis/ScalarEvolutionDivision.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace hcamp::compiler::ranges {
namespace {

/// In a longer loop the tests matter less, and its copy more.
constexpr unsigned most_instructions = 120;
constexpr unsigned most_loops = 8;

struct hoisting {
  llvm::Loop* loop;
  llvm::SmallVector<access> accesses = {};
  llvm::Value* are_inside = nullptr;
};

llvm::SmallVector<access> tested_in(const llvm::Loop& loop) {
  llvm::SmallVector<access> tested;
  unsigned size = 0;
  for (llvm::BasicBlock* block : loop.blocks())
    for (llvm::Instruction& instruction : *block) {
      const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      // Threads that wait for each other must be in the same copy.
      if (++size > most_instructions || instruction.isAtomic() || instruction.isVolatile() ||
          (call != nullptr && call->isConvergent() && call->mayHaveSideEffects()))
        return {};
      if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction))
        if (const access next = accesses_of(instruction).front(); safety_of(next) == safety::tested)
          tested.push_back(next);
    }
  return loop.isInnermost() ? tested : llvm::SmallVector<access>();
}

using address_pair = std::array<const llvm::SCEV*, 2>;

/// Threads share a loop as in `for (j = start + lane; j < end; j += 64)`. Gives the addresses for
/// `start` and for `end - 1`, which enclose the walk, and which those threads agree on.
std::optional<address_pair> shared_ends(const llvm::SCEVAddRecExpr& walk,
                                        llvm::ScalarEvolution& evolution) {
  using namespace llvm::PatternMatch;
  const llvm::Loop* const loop = walk.getLoop();
  llvm::CmpInst::Predicate predicate{};
  llvm::Value* next = nullptr;
  llvm::Value* end = nullptr;
  llvm::BasicBlock* exit = nullptr;
  if (!match(loop->getLoopLatch()->getTerminator(),
             m_Br(m_ICmp(predicate, m_Value(next), m_Value(end)), m_SpecificBB(loop->getHeader()),
                  m_BasicBlock(exit))) ||
      predicate != llvm::CmpInst::ICMP_SLT || !end->getType()->isIntegerTy(32) ||
      !loop->isLoopInvariant(end))
    return std::nullopt;
  const auto phis = loop->getHeader()->phis();
  const auto phi = llvm::find_if(phis, [&](const llvm::PHINode& each) {
    return each.getIncomingValueForBlock(loop->getLoopLatch()) == next;
  });
  if (phi == phis.end() ||
      !evolution.isLoopEntryGuardedByCond(
          loop, predicate,
          evolution.getSCEV(phi->getIncomingValueForBlock(loop->getLoopPreheader())),
          evolution.getSCEV(end)))
    return std::nullopt;

  const auto widened = [&](llvm::Value* value) {
    return evolution.getSignExtendExpr(evolution.getSCEV(value), walk.getOperand(1)->getType());
  };
  const auto step_of = [](const llvm::SCEV* value) {
    const auto* const sum = llvm::dyn_cast<llvm::SCEVAddRecExpr>(value);
    const auto* const step =
        sum != nullptr ? llvm::dyn_cast<llvm::SCEVConstant>(sum->getOperand(1)) : nullptr;
    return step != nullptr ? step->getValue()->getSExtValue() : 0;
  };
  const llvm::SCEV* const counter = widened(&*phi);
  const std::int64_t step = step_of(counter), bytes = step_of(&walk);
  if (step < 2 || bytes <= 0 || bytes > INT32_MAX || bytes % step != 0)
    return std::nullopt;
  const llvm::SCEV* const left = evolution.getMinusSCEV(
      widened(end), evolution.getAddExpr(counter, evolution.getOne(counter->getType())));
  const llvm::SCEV* const highest = evolution.getAddExpr(
      &walk, evolution.getMulExpr(left, evolution.getConstant(left->getType(), bytes / step)));

  // The lane is the part of the start that is less than a step.
  const auto without_lane = [&](const llvm::SCEV* start) {
    llvm::SmallVector<const llvm::SCEV*> terms = {start};
    if (llvm::isa<llvm::SCEVAddExpr>(start))
      terms = llvm::to_vector(start->operands());
    llvm::erase_if(terms, [&](const llvm::SCEV* term) {
      return !llvm::isa<llvm::SCEVConstant>(term) && evolution.getUnsignedRangeMax(term).ult(step);
    });
    return terms.empty() ? evolution.getZero(start->getType()) : evolution.getAddExpr(terms);
  };
  const llvm::SCEV* const first = llvm::cast<llvm::SCEVAddRecExpr>(counter)->getStart();
  const llvm::SCEV* const lowest = evolution.getMinusSCEV(
      walk.getStart(), evolution.getMulExpr(evolution.getMinusSCEV(first, without_lane(first)),
                                            evolution.getConstant(first->getType(), bytes / step)));
  return evolution.isLoopInvariant(highest, loop) ? std::optional(address_pair{lowest, highest})
                                                  : std::nullopt;
}

/// The address as an index into elements of that size, if it is one.
const llvm::SCEV* index_of(const llvm::SCEV* address, std::uint64_t unit,
                           llvm::ScalarEvolution& evolution) {
  const llvm::SCEV* const offset = evolution.removePointerBase(address);
  const llvm::SCEV* index = nullptr;
  const llvm::SCEV* rest = nullptr;
  llvm::SCEVDivision::divide(evolution, offset, evolution.getConstant(offset->getType(), unit),
                             &index, &rest);
  return rest->isZero() ? index : nullptr;
}

hoisting test_ends(llvm::Loop& loop, llvm::ScalarEvolution& evolution, bounds& limits) {
  hoisting found{&loop};
  const llvm::SCEV* const turns = evolution.getSymbolicMaxBackedgeTakenCount(&loop);
  if (llvm::isa<llvm::SCEVCouldNotCompute>(turns) || !loop.isLoopSimplifyForm())
    return found;
  llvm::Instruction* const before = loop.getLoopPreheader()->getTerminator();
  llvm::IRBuilder<> builder(before);
  llvm::SCEVExpander expander(evolution, before->getDataLayout(), "");
  llvm::SmallVector<llvm::Value*> verdicts;
  // Views that share an index share its test. A negative one is left to the copy of the loop.
  llvm::MapVector<const llvm::SCEV*, llvm::Value*> limit_of_index;
  for (const access& next : tested_in(loop)) {
    const auto* const walk =
        llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(next.address()));
    if (walk == nullptr || walk->getLoop() != &loop || !walk->isAffine())
      continue;
    // The walk must be too short to come round the address space.
    const llvm::SCEV* const step = walk->getOperand(1);
    if (evolution.getUnsignedRangeMax(turns).getActiveBits() +
            evolution.getSignedRange(step).getMinSignedBits() >
        63)
      continue;
    const address_pair ends =
        shared_ends(*walk, evolution)
            .value_or(address_pair{
                walk->getStart(),
                walk->evaluateAtIteration(evolution.getTruncateOrZeroExtend(turns, step->getType()),
                                          evolution)});
    if (!llvm::all_of(ends, [&](auto* end) { return expander.isSafeToExpandAt(end, before); }))
      continue;
    const std::uint64_t bytes = llvm::cast<llvm::ConstantInt>(next.bytes)->getZExtValue();
    const auto* const start = llvm::dyn_cast<llvm::SCEVUnknown>(evolution.getPointerBase(walk));
    llvm::Value* const count =
        start != nullptr ? limits.units_from(start->getValue(), bytes) : nullptr;
    for (const llvm::SCEV* end : ends)
      if (const llvm::SCEV* const index =
              count != nullptr ? index_of(end, bytes, evolution) : nullptr) {
        llvm::Value*& limit = limit_of_index[index];
        limit = limit == nullptr
                    ? count
                    : builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, limit, count);
      } else {
        verdicts.push_back(limits
                               .test(builder, expander.expandCodeFor(end, end->getType(), before),
                                     bytes, llvm::Align())
                               .is_inside);
      }
    found.accesses.push_back(next);
  }
  for (const auto& [index, limit] : limit_of_index)
    verdicts.push_back(
        builder.CreateICmpULT(expander.expandCodeFor(index, index->getType(), before), limit));
  if (!verdicts.empty())
    found.are_inside = builder.CreateFreeze(builder.CreateAnd(verdicts));
  return found;
}

void add_tested_copy(const hoisting& hoisted) {
  const llvm::Loop& loop = *hoisted.loop;
  llvm::BasicBlock* const preheader = loop.getLoopPreheader();
  llvm::ValueToValueMapTy twins;
  llvm::SmallVector<llvm::BasicBlock*> copies;
  for (llvm::BasicBlock* block : loop.blocks())
    twins[block] = copies.emplace_back(llvm::CloneBasicBlock(block, twins, "", block->getParent()));
  llvm::remapInstructionsInBlocks(copies, twins);

  llvm::SmallVector<llvm::BasicBlock*> exits;
  loop.getUniqueExitBlocks(exits);
  for (llvm::BasicBlock* exit : exits)
    for (llvm::PHINode& result : exit->phis())
      for (const unsigned edge : llvm::seq(result.getNumIncomingValues())) {
        llvm::Value* const value = result.getIncomingValue(edge);
        result.addIncoming(twins.count(value) != 0 ? &*twins[value] : value,
                           llvm::cast<llvm::BasicBlock>(twins[result.getIncomingBlock(edge)]));
      }
  auto* const choice =
      llvm::BranchInst::Create(loop.getHeader(), copies.front(), hoisted.are_inside);
  choice->setMetadata(llvm::LLVMContext::MD_prof,
                      llvm::MDBuilder(choice->getContext()).createLikelyBranchWeights());
  llvm::ReplaceInstWithInst(preheader->getTerminator(), choice);
  for (const access& next : hoisted.accesses)
    set_safety(next, safety::certain);
}

} // namespace

void hoist_tests_from_loops(kernel_module& kernel, const kernel_interface& interface) {
  llvm::Function& body = *kernel.body;
  if (const llvm::LoopInfo loops{llvm::DominatorTree(body)};
      llvm::all_of(loops.getLoopsInPreorder(), [](auto* loop) { return tested_in(*loop).empty(); }))
    return;
  run_passes(*kernel.module, "function(loop-simplify,lcssa)");
  bounds limits(body, interface);
  loop_analysis analysis(body);
  llvm::SmallVector<hoisting> all;
  for (llvm::Loop* loop : analysis.loops().getLoopsInPreorder())
    if (all.size() < most_loops && !tested_in(*loop).empty())
      if (hoisting found = test_ends(*loop, analysis.evolution(), limits); found.are_inside)
        all.push_back(std::move(found));
  llvm::for_each(all, add_tested_copy);
}

} // namespace hcamp::compiler::ranges
