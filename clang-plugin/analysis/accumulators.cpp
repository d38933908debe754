#include "analysis/accumulators.h"

#include "analysis/roots.h"
#include "analysis/shared_accesses.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

#include <cmath>
#include <map>
#include <set>

namespace hcamp::compiler {
namespace {

std::optional<hcamp_accumulation> accumulation_of(const llvm::AtomicRMWInst& update) {
  switch (update.getOperation()) {
    using enum llvm::AtomicRMWInst::BinOp;
  case Add:
  case Sub:
    return HCAMP_ACCUMULATE_SUM;
  case And:
    return HCAMP_ACCUMULATE_AND;
  case Or:
    return HCAMP_ACCUMULATE_OR;
  case Xor:
    return HCAMP_ACCUMULATE_XOR;
  case Min:
    return HCAMP_ACCUMULATE_MIN;
  case Max:
    return HCAMP_ACCUMULATE_MAX;
  case UMin:
    return HCAMP_ACCUMULATE_UNSIGNED_MIN;
  case UMax:
    return HCAMP_ACCUMULATE_UNSIGNED_MAX;
  case FAdd:
  case FSub:
    return HCAMP_ACCUMULATE_REAL_SUM;
  case FMin:
    return HCAMP_ACCUMULATE_REAL_MIN;
  case FMax:
    return HCAMP_ACCUMULATE_REAL_MAX;
  default:
    return std::nullopt;
  }
}

/// An update that would accumulate, if nothing else used its view or pointer.
struct contribution {
  auto kind() const { return std::tuple(place, operation, bytes); }

  const shared_access* access;
  llvm::AtomicRMWInst* update;
  std::uint32_t place;
  hcamp_accumulation operation;
  std::uint32_t bytes;
  std::optional<std::uint32_t> offset; ///< From the pointer, if that is a constant.
  unsigned rank = 0;                   ///< Of its kind's first update, in the kernel's order.
};

std::optional<contribution> as_contribution(const shared_access& access) {
  auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(access.instruction);
  if (access.kind != shared_access::use::tally || update->isVolatile() ||
      (access.memory & (memory::tile | memory::unknown)) != 0)
    return std::nullopt;
  const llvm::Value* const address = update->getPointerOperand();
  const auto roots = roots_of(address);
  const std::optional<hcamp_accumulation> operation = accumulation_of(*update);
  const std::uint32_t bytes = update->getType()->getScalarSizeInBits() / 8;
  if (roots.size() != 1 || !operation || (bytes != 4 && bytes != 8) || update->getAlign() < bytes)
    return std::nullopt;
  std::int64_t offset = 0;
  const bool is_fixed = llvm::GetPointerBaseWithConstantOffset(
                            address, offset, update->getDataLayout()) == roots.front() &&
                        llvm::isUInt<30>(offset);
  return contribution{
      &access,    update, static_cast<std::uint32_t>(*place_in_block(roots.front())),
      *operation, bytes,  is_fixed ? std::optional<std::uint32_t>(offset) : std::nullopt};
}

/// Whether one thread's two updates give the same values in either order, wherever they point.
bool commute(const contribution& first, const contribution& second) {
  if (first.operation == second.operation && first.bytes == second.bytes)
    return true;
  return first.update->isFloatingPointOperation() != second.update->isFloatingPointOperation() ||
         (first.place == second.place && first.offset && second.offset &&
          (*first.offset + first.bytes <= *second.offset ||
           *second.offset + second.bytes <= *first.offset));
}

/// Whether somebody outside the launch who has seen the second may count on the first.
bool announces(const contribution& second, const contribution& first) {
  const bool are_one_histogram =
      first.kind() == second.kind() && is_scattered(*first.access) && is_scattered(*second.access);
  return second.update->getOrdering() == llvm::AtomicOrdering::SequentiallyConsistent &&
         !are_one_histogram && !are_one_tally(*first.access, *second.access);
}

bool is_merged_first(const contribution& first, const contribution& second) {
  return first.rank < second.rank || (first.rank == second.rank && first.offset && second.offset &&
                                      *first.offset <= *second.offset);
}

class accumulator_finder {
public:
  accumulator_finder(llvm::Function& body, const kernel_interface& interface)
      : body_(body), interface_(interface), accesses_(find_shared_accesses(body, interface)) {}

  std::vector<accumulator> find() {
    collect_contributions();
    const std::uint32_t flags = launches_that_cannot_tell();
    // A pointer that the kernel has found somewhere may be any view's.
    if ((flags & HCAMP_ACCUMULATOR_MAY_OVERLAP) == 0 &&
        llvm::any_of(others_, [](const auto& other) {
          return (other.second->memory & memory::unknown) != 0;
        }))
      return {};

    const llvm::DominatorTree dominators(body_);
    const llvm::LoopInfo loops(dominators);
    llvm::MapVector<unsigned, accumulator> found;
    for (const contribution& next : llvm::make_second_range(contributions_)) {
      accumulator& whole = found[next.rank];
      hcamp_accumulator& entry = whole.description;
      if (whole.updates.empty())
        entry = {next.place, next.operation, next.bytes, flags, UINT32_MAX, next.bytes, 0};
      entry.flags |= preceding_.contains(next.rank) ? HCAMP_ACCUMULATOR_PRECEDES : 0;
      entry.begin = std::min(entry.begin, next.offset.value_or(0));
      entry.end =
          next.offset && entry.end != 0 ? std::max(entry.end, *next.offset + next.bytes) : 0;
      constexpr float likely_iterations = 16, likely_lanes = 16;
      entry.locks_per_thread +=
          std::pow(likely_iterations, loops.getLoopDepth(next.update->getParent())) /
          (next.offset ? likely_lanes : 1);
      whole.is_view = (next.access->memory & memory::raw) == 0;
      whole.updates.push_back(next.update);
    }
    const auto in_order = llvm::make_second_range(found);
    return {in_order.begin(), in_order.end()};
  }

private:
  /// Calls `visit` with each two contributions that one thread may make in this order.
  void for_each_pair(llvm::function_ref<void(const contribution&, const contribution&)> visit) {
    for (const contribution& second : llvm::make_second_range(contributions_))
      for (const shared_access::neighbour& earlier : second.access->before)
        if (const auto* const first = contributions_.find(earlier.access->instruction);
            first != contributions_.end())
          visit(first->second, second);
  }

  void add_other(const shared_access& access) {
    if ((access.memory & memory::global) == 0)
      return;
    bool is_range_flag = false;
    for (const llvm::Value* operand : access.instruction->operands())
      if (operand->getType()->isPointerTy())
        for (const llvm::Value* root : roots_of(operand))
          if (const std::optional<std::int64_t> place = place_in_block(root)) {
            is_range_flag |= *place != 0 && *place == interface_.range_flag_offset;
            used_otherwise_.insert(*place);
          }
    if (!is_range_flag)
      others_.emplace(access.instruction, &access);
  }

  void collect_contributions() {
    llvm::DenseMap<const llvm::Instruction*, contribution> candidates;
    for (const shared_access& access : accesses_)
      if (const std::optional<contribution> candidate = as_contribution(access))
        candidates.try_emplace(access.instruction, *candidate);
      else
        add_other(access);

    std::map<decltype(contribution().kind()), unsigned> ranks;
    for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&body_))
      for (const llvm::Instruction& instruction : *block)
        if (const auto found = candidates.find(&instruction); found != candidates.end()) {
          found->second.rank = ranks.emplace(found->second.kind(), ranks.size()).first->second;
          contributions_.insert(*found);
        }
    for_each_pair([&](const contribution& first, const contribution& second) {
      if (first.place == second.place && !commute(first, second) && !is_merged_first(first, second))
        used_otherwise_.insert(first.place);
    });
    contributions_.remove_if([&](const auto& entry) {
      const bool is_lost = used_otherwise_.contains(entry.second.place);
      if (is_lost)
        others_.emplace(entry.first, entry.second.access);
      return is_lost;
    });
  }

  std::uint32_t launches_that_cannot_tell() {
    bool may_be_shared =
        llvm::none_of(others_, [](const auto& other) { return other.second->is_signal(); }) &&
        llvm::none_of(llvm::instructions(body_), llvm::IsaPred<llvm::FenceInst>);
    bool may_overlap = !has_later_access();
    for_each_pair([&](const contribution& first, const contribution& second) {
      const bool is_announced = announces(second, first);
      if (!is_announced && commute(first, second))
        return;
      if (!is_merged_first(first, second))
        (is_announced ? may_be_shared : may_overlap) = false;
      else if (first.rank != second.rank)
        preceding_.insert(first.rank);
    });
    return !may_be_shared ? 0
                          : HCAMP_ACCUMULATOR_MAY_BE_SHARED |
                                (may_overlap ? HCAMP_ACCUMULATOR_MAY_OVERLAP : 0);
  }

  /// Whether a thread may use global memory in another way after a contribution.
  bool has_later_access() const {
    const auto has_other = [&](const auto& instructions) {
      return llvm::any_of(instructions,
                          [&](const llvm::Instruction& later) { return others_.contains(&later); });
    };
    llvm::df_iterator_default_set<const llvm::BasicBlock*> seen;
    llvm::SmallPtrSet<const llvm::BasicBlock*, 8> starts;
    for (const llvm::Instruction* update : llvm::make_first_range(contributions_)) {
      const llvm::BasicBlock* const block = update->getParent();
      if (starts.insert(block).second &&
          has_other(llvm::make_range(update->getIterator(), block->end())))
        return true;
      for (const llvm::BasicBlock* next : llvm::successors(block))
        for (const llvm::BasicBlock* later : llvm::depth_first_ext(next, seen))
          if (has_other(*later))
            return true;
    }
    return false;
  }

  llvm::Function& body_;
  const kernel_interface& interface_;
  const std::deque<shared_access> accesses_;
  llvm::MapVector<const llvm::Instruction*, contribution> contributions_;
  /// All else that touches global memory.
  std::multimap<const llvm::Instruction*, const shared_access*> others_;
  std::set<std::int64_t> used_otherwise_; ///< Places in the argument block.
  std::set<unsigned> preceding_;          ///< Ranks.
};

} // namespace

std::vector<accumulator> find_accumulators(llvm::Function& body,
                                           const kernel_interface& interface) {
  if (llvm::none_of(llvm::instructions(body), llvm::IsaPred<llvm::AtomicRMWInst>))
    return {};
  return accumulator_finder(body, interface).find();
}

} // namespace hcamp::compiler
