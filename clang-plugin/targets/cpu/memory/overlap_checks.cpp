#include "targets/cpu/memory/overlap_checks.h"

#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace hcamp::compiler::cpu {
namespace {

/// Holds a node that stands for the check, and the number of the access's group.
constexpr llvm::StringLiteral group_mark = "hcamp.checked_group";

using group = llvm::SmallVector<llvm::Instruction*>;

/// From the first byte to just past the last.
struct byte_range {
  const llvm::SCEV* low;
  const llvm::SCEV* high;
};

bool has_store(const group& accesses) {
  return llvm::any_of(accesses, std::mem_fn(&llvm::Instruction::mayWriteToMemory));
}

std::vector<group> group_accesses(llvm::BasicBlock& body, region_analysis& analysis) {
  std::vector<group> groups;
  for (llvm::Instruction& access : body) {
    if (!is_plain_access(access) || !may_be_global(llvm::getLoadStorePointerOperand(&access)) ||
        access.hasMetadata(llvm::LLVMContext::MD_invariant_load))
      continue;
    const auto own = llvm::find_if(groups, [&](const group& others) {
      return analysis.distance(*others.front(), access).has_value();
    });
    (own != groups.end() ? *own : groups.emplace_back()).push_back(&access);
  }
  return groups;
}

std::optional<byte_range> range_of(const group& accesses, const llvm::Loop& loop,
                                   region_analysis& analysis) {
  llvm::ScalarEvolution& evolution = analysis.evolution();
  llvm::Instruction& leader = *accesses.front();
  llvm::Type* const number = llvm::Type::getInt64Ty(leader.getContext());
  const llvm::SCEV* const address = evolution.getSCEV(llvm::getLoadStorePointerOperand(&leader));
  const llvm::SCEV* const repeats = evolution.getBackedgeTakenCount(&loop);
  const llvm::SCEV* const step = evolution.isLoopInvariant(address, &loop)
                                     ? evolution.getZero(number)
                                     : analysis.step_in_loop(leader);
  if (step == nullptr || llvm::isa<llvm::SCEVCouldNotCompute>(repeats))
    return std::nullopt;
  const llvm::SCEV* const first = evolution.getPtrToIntExpr(
      step->isZero() ? address : llvm::cast<llvm::SCEVAddRecExpr>(address)->getStart(), number);
  const llvm::SCEV* const travel =
      evolution.getMulExpr(step, evolution.getTruncateOrZeroExtend(repeats, number));

  std::int64_t below = 0;
  std::int64_t above = 0;
  for (llvm::Instruction* access : accesses) {
    const std::int64_t offset = analysis.distance(leader, *access).value_or(0);
    below = std::min(below, offset);
    above = std::max(above, offset + access_bytes(*access));
  }
  const llvm::SCEV* const zero = evolution.getZero(number);
  return byte_range{evolution.getAddExpr(first, evolution.getSMinExpr(travel, zero),
                                         evolution.getConstant(number, below, /*isSigned=*/true)),
                    evolution.getAddExpr(first, evolution.getSMaxExpr(travel, zero),
                                         evolution.getConstant(number, above))};
}

/// Whether the two, if their ranges start together, only read each element and then replace it.
bool may_work_in_place(const group& earlier, const group& later, region_analysis& analysis) {
  if (earlier.size() != 1 || later.size() != 1 || has_store(earlier))
    return false;
  const std::int64_t bytes = access_bytes(*later.front());
  const llvm::SCEV* const step = analysis.step_in_loop(*later.front());
  return access_bytes(*earlier.front()) == bytes &&
         analysis.step_in_loop(*earlier.front()) == step &&
         std::abs(region_analysis::constant(step).value_or(0)) >= bytes;
}

} // namespace

std::optional<overlap_check> overlap_check::prepare(llvm::BasicBlock& body,
                                                    region_analysis& analysis) {
  constexpr std::size_t most_groups = 6;
  const llvm::Loop& loop = *analysis.loops().getLoopFor(&body);
  overlap_check check;
  check.preheader_ = loop.getLoopPreheader();
  check.body_ = &body;
  check.exit_ = loop.getExitBlock();
  check.groups_ = group_accesses(body, analysis);
  if (check.groups_.size() < 2 || llvm::none_of(check.groups_, has_store))
    return check;
  if (check.groups_.size() > most_groups || check.exit_ == nullptr)
    return std::nullopt;

  llvm::Instruction* const place = check.preheader_->getTerminator();
  llvm::SCEVExpander expander(analysis.evolution(), place->getDataLayout(), "");
  llvm::SmallVector<byte_range> ranges;
  for (const group& accesses : check.groups_) {
    const std::optional<byte_range> range = range_of(accesses, loop, analysis);
    if (!range || !expander.isSafeToExpandAt(range->low, place) ||
        !expander.isSafeToExpandAt(range->high, place))
      return std::nullopt;
    ranges.push_back(*range);
  }

  llvm::IRBuilder<> builder(place);
  const auto computed = [&](const llvm::SCEV* bound) {
    return expander.expandCodeFor(bound, nullptr, place);
  };
  llvm::SmallVector<llvm::Value*> pairs;
  for (std::size_t later = 1; later < ranges.size(); ++later)
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      if (!has_store(check.groups_[earlier]) && !has_store(check.groups_[later]))
        continue;
      const std::array ends{computed(ranges[earlier].high), computed(ranges[later].high)};
      const std::array starts{computed(ranges[earlier].low), computed(ranges[later].low)};
      llvm::SmallVector<llvm::Value*> ways{builder.CreateICmpULE(ends[0], starts[1]),
                                           builder.CreateICmpULE(ends[1], starts[0])};
      if (may_work_in_place(check.groups_[earlier], check.groups_[later], analysis))
        ways.push_back(builder.CreateICmpEQ(starts[0], starts[1]));
      pairs.push_back(builder.CreateOr(ways));
    }
  check.is_apart_ = builder.CreateAnd(pairs);
  return check;
}

bool overlap_check::apply() const {
  if (is_apart_ == nullptr)
    return false;
  llvm::LLVMContext& context = body_->getContext();
  llvm::ValueToValueMapTy twins;
  llvm::BasicBlock* const in_order = llvm::CloneBasicBlock(body_, twins, "", body_->getParent());
  twins[body_] = in_order;
  llvm::remapInstructionsInBlocks(in_order, twins);
  for (llvm::PHINode& result : exit_->phis()) {
    llvm::Value* const value = result.getIncomingValueForBlock(body_);
    result.addIncoming(twins.count(value) != 0 ? &*twins[value] : value, in_order);
  }

  llvm::BasicBlock* const entry = llvm::BasicBlock::Create(context, "", body_->getParent(), body_);
  llvm::Instruction* const to_loop = llvm::BranchInst::Create(body_, entry);
  body_->replacePhiUsesWith(preheader_, entry);
  preheader_->getTerminator()->eraseFromParent();
  llvm::BranchInst::Create(entry, in_order, is_apart_, preheader_);

  llvm::MDNode* const identity = llvm::MDNode::getDistinct(context, {});
  for (const auto& [number, accesses] : llvm::enumerate(groups_))
    for (llvm::Instruction* access : accesses) {
      const llvm::Value* const address = llvm::getLoadStorePointerOperand(access);
      const auto* const step = llvm::dyn_cast<llvm::Instruction>(address);
      if (!has_store(accesses) && view_of(address) &&
          (step == nullptr || step->getParent() != body_)) {
        access->moveBefore(to_loop);
        continue;
      }
      llvm::Metadata* const name = llvm::MDString::get(context, std::to_string(number));
      access->setMetadata(group_mark, llvm::MDNode::get(context, {identity, name}));
    }
  return true;
}

bool are_checked_apart(const llvm::Instruction& first, const llvm::Instruction& second) {
  const llvm::MDNode* const one = first.getMetadata(group_mark);
  const llvm::MDNode* const other = second.getMetadata(group_mark);
  return one != nullptr && other != nullptr && one != other &&
         one->getOperand(0) == other->getOperand(0);
}

void copy_overlap_mark(const llvm::Instruction& from, llvm::Instruction& to) {
  to.setMetadata(group_mark, from.getMetadata(group_mark));
}

} // namespace hcamp::compiler::cpu
