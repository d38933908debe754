#include "ordering/waits.h"

#include "lowering/atomic_orders.h"
#include "ordering/pauses.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::ordering {
namespace {

using instruction_set = llvm::SmallSetVector<const llvm::Instruction*, 16>;

/// Whether the value may be the header's phi, unchanged.
bool may_equal(const llvm::Value* value, const llvm::PHINode& phi, unsigned depth = 0) {
  using namespace llvm::PatternMatch;
  constexpr unsigned most_depth = 8;
  const llvm::Value* base = nullptr;
  const llvm::Value* flag = nullptr;
  if (value == &phi || depth == most_depth)
    return value == &phi;
  if (match(value, m_c_Add(m_Value(base), m_ZExtOrSExt(m_Value(flag)))) &&
      flag->getType()->isIntegerTy(1))
    return may_equal(base, phi, depth + 1);
  if (match(value, m_c_Add(m_Value(base), m_Select(m_Value(), m_Value(), m_Zero()))) ||
      match(value, m_c_Add(m_Value(base), m_Select(m_Value(), m_Zero(), m_Value()))))
    return may_equal(base, phi, depth + 1);
  return llvm::isa<llvm::PHINode, llvm::SelectInst>(value) &&
         llvm::any_of(llvm::cast<llvm::User>(value)->operand_values(),
                      [&](const llvm::Value* part) { return may_equal(part, phi, depth + 1); });
}

class wait_finder {
public:
  wait_finder(const llvm::Loop& loop, llvm::ArrayRef<located_access> accesses,
              const thread_pairs& threads)
      : loop_(loop), accesses_(accesses), threads_(threads) {
    for (const located_access& access : accesses)
      if (loop.contains(access.instruction))
        inside_.push_back(&access);
    find_advancing_values();
    find_deciding_values();
  }

  llvm::SmallVector<const located_access*> polls() const {
    const bool is_counted = llvm::any_of(deciding_, [&](const llvm::Instruction* value) {
      return llvm::isa<llvm::PHINode>(value) && bounds_loop(*value);
    });
    if ((is_counted && does_work()) || llvm::any_of(inside_, [&](const located_access* access) {
          return is_retried_update(*access->instruction);
        }))
      return {};
    const bool only_looks = !is_counted && llvm::none_of(inside_, [](const located_access* access) {
      return access->writes && !access->instruction->isAtomic();
    });
    llvm::SmallVector<const located_access*> found;
    for (const located_access* access : inside_)
      if (deciding_.contains(access->instruction) &&
          (!advances(access->address) ||
           (!is_counted && (takes_from_pool(*access) || looks_round(*access)))) &&
          (access->is_deliberate() || (only_looks && !may_move(access->address))) &&
          !draws_from_counter(*access))
        found.push_back(access);
    return found;
  }

private:
  bool advances(const llvm::Value* value) const {
    return advancing_.contains(llvm::dyn_cast<llvm::Instruction>(value));
  }

  /// As in a search, where each iteration moves one bound and leaves the other.
  bool may_move(const llvm::Value* address) const {
    return llvm::any_of(loop_.getHeader()->phis(),
                        [&](const llvm::PHINode& phi) { return depends_on(address, phi); });
  }

  /// Whether an advancing value helps to end the loop, and not only by choosing what is read.
  bool bounds_loop(const llvm::Instruction& counter) const {
    instruction_set results;
    if (advancing_.contains(&counter))
      results.insert(&counter);
    for (std::size_t next = 0; next < results.size(); ++next)
      for (const llvm::User* user : results[next]->users())
        if (const auto* const result = llvm::cast<llvm::Instruction>(user);
            deciding_.contains(result) && !result->isAtomic())
          results.insert(result);
    return llvm::any_of(results, [](const auto* result) { return result->isTerminator(); });
  }

  /// Those that each iteration moves on, such as an index or the link of a list.
  void find_advancing_values() {
    for (const llvm::PHINode& phi : loop_.getHeader()->phis())
      if (const llvm::Value* const next = phi.getIncomingValueForBlock(loop_.getLoopLatch());
          !may_equal(next, phi) && depends_on(next, phi))
        advancing_.insert(&phi);
    for (std::size_t next = 0; next < advancing_.size(); ++next)
      for (const llvm::User* user : advancing_[next]->users())
        if (loop_.contains(llvm::cast<llvm::Instruction>(user)))
          advancing_.insert(llvm::cast<llvm::Instruction>(user));
  }

  bool depends_on(const llvm::Value* value, const llvm::PHINode& phi) const {
    llvm::SmallSetVector<const llvm::Value*, 16> sources;
    sources.insert(value);
    for (std::size_t next = 0; next < sources.size(); ++next)
      if (const auto* const source = llvm::dyn_cast<llvm::Instruction>(sources[next]);
          source != nullptr && loop_.contains(source))
        sources.insert(source->op_begin(), source->op_end());
    return sources.contains(&phi);
  }

  /// Those that decide whether the loop ends, as data or through branches.
  void find_deciding_values() {
    const auto add_branches_to = [&](const llvm::BasicBlock* block) {
      deciding_.insert(block->getTerminator());
      for (const llvm::DomTreeNode* above = threads_.dominators.getNode(block)->getIDom();
           above != nullptr && loop_.contains(above->getBlock()); above = above->getIDom())
        if (!threads_.post_dominators.dominates(block, above->getBlock()))
          deciding_.insert(above->getBlock()->getTerminator());
    };
    for (const llvm::BasicBlock* block : loop_.blocks())
      if (loop_.isLoopExiting(block))
        add_branches_to(block);
    for (std::size_t next = 0; next < deciding_.size(); ++next) {
      const llvm::Instruction* const value = deciding_[next];
      for (const llvm::Value* operand : value->operand_values())
        if (const auto* const source = llvm::dyn_cast<llvm::Instruction>(operand);
            source != nullptr && loop_.contains(source))
          deciding_.insert(source);
      if (const auto* const phi = llvm::dyn_cast<llvm::PHINode>(value))
        for (const llvm::BasicBlock* way : phi->blocks())
          if (loop_.contains(way))
            add_branches_to(way);
    }
  }

  /// Otherwise a loop with a counter is a wait that gives up at some point.
  bool does_work() const {
    constexpr unsigned least_work = 12;
    return advancing_.size() >= least_work ||
           llvm::any_of(inside_, [&](const auto* access) { return advances(access->address); });
  }

  /// A search for any free lock. Unlike the place in a hash table, that is given back later.
  bool takes_from_pool(const located_access& attempt) const {
    return attempt.writes && llvm::any_of(accesses_, [&](const located_access& release) {
             const llvm::Instruction& write = *release.instruction;
             const auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(&write);
             const bool overwrites = update != nullptr
                                         ? update->getOperation() == llvm::AtomicRMWInst::Xchg
                                         : llvm::isa<llvm::StoreInst>(write);
             return overwrites && !loop_.contains(&write) &&
                    llvm::isa<llvm::Constant>(write.getOperand(update != nullptr ? 1 : 0)) &&
                    !have_different_origins(release, attempt) &&
                    threads_.dominators.dominates(attempt.instruction, &write);
           });
  }

  /// A search for any flag that is set, with an index that wraps.
  bool looks_round(const located_access& look) const {
    return look.is_deliberate() && !look.writes &&
           llvm::any_of(advancing_, [&](const llvm::Instruction* value) {
             return deciding_.contains(value) && !value->getType()->isIntegerTy(1) &&
                    (value->isIntDivRem() || value->getOpcode() == llvm::Instruction::And ||
                     llvm::isa<llvm::SelectInst>(value));
           });
  }

  bool draws_from_counter(const located_access& access) const {
    const auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(access.instruction);
    return update != nullptr && access.writes &&
           llvm::is_contained({llvm::AtomicRMWInst::Add, llvm::AtomicRMWInst::Sub},
                              update->getOperation()) &&
           llvm::none_of(inside_, [&](const located_access* other) {
             return other != &access && other->writes && other->address == access.address;
           });
  }

  /// Whether the value is always one that the loop has just found at the exchange's address.
  bool was_seen(const llvm::Value* value, const llvm::AtomicCmpXchgInst& exchange) const {
    llvm::SmallSetVector<const llvm::Value*, 8> sources;
    sources.insert(value);
    bool has_read = false;
    for (std::size_t next = 0; next < sources.size(); ++next) {
      const auto* const source = llvm::dyn_cast<llvm::Instruction>(sources[next]);
      if (source == nullptr || !loop_.contains(source))
        return false;
      if (llvm::any_of(inside_, [&](const located_access* read) {
            return read->instruction == source && read->address == exchange.getPointerOperand();
          }))
        has_read = true;
      else if (llvm::isa<llvm::BitCastInst, llvm::ExtractValueInst, llvm::FreezeInst>(source))
        sources.insert(source->getOperand(0));
      else if (llvm::isa<llvm::SelectInst>(source))
        sources.insert(source->op_begin() + 1, source->op_end());
      else if (const auto* const phi = llvm::dyn_cast<llvm::PHINode>(source); phi == nullptr)
        return false;
      else if (phi->getParent() == loop_.getHeader())
        sources.insert(phi->getIncomingValueForBlock(loop_.getLoopLatch()));
      else
        sources.insert(phi->op_begin(), phi->op_end());
    }
    return has_read;
  }

  /// What a condition is if the exchange succeeds.
  std::optional<bool> on_success(const llvm::Value* condition,
                                 const llvm::AtomicCmpXchgInst& exchange) const {
    using namespace llvm::PatternMatch;
    const llvm::Value* left = nullptr;
    const llvm::Value* right = nullptr;
    if (match(condition, m_ExtractValue<1>(m_Specific(&exchange))))
      return true;
    if (const auto* const known = llvm::dyn_cast<llvm::ConstantInt>(condition))
      return known->isOne();
    if (const auto* const phi = llvm::dyn_cast<llvm::PHINode>(condition);
        phi != nullptr && phi->getNumOperands() == 2 && loop_.isInnermost() &&
        loop_.contains(phi) && phi->getParent() != loop_.getHeader()) {
      const std::optional<bool> first = on_success(phi->getOperand(0), exchange);
      return first == on_success(phi->getOperand(1), exchange) ? first : std::nullopt;
    }
    if (match(condition, m_Not(m_Value(left)))) {
      const std::optional<bool> opposite = on_success(left, exchange);
      return opposite ? std::optional(!*opposite) : std::nullopt;
    }
    if (match(condition, m_LogicalOp(m_Value(left), m_Value(right)))) {
      const bool decisive = match(condition, m_LogicalOr());
      if (on_success(left, exchange) == decisive || on_success(right, exchange) == decisive)
        return decisive;
    }
    const auto* const test = llvm::dyn_cast<llvm::CmpInst>(condition);
    if (test != nullptr && test->isEquality() && was_seen(test->getOperand(0), exchange) &&
        was_seen(test->getOperand(1), exchange))
      return test->getPredicate() == llvm::CmpInst::FCMP_OEQ || test->isTrueWhenEqual();
    return std::nullopt;
  }

  /// A compare-and-exchange that fails only if another thread's has succeeded, and ends the loop.
  bool is_retried_update(const llvm::Instruction& instruction) const {
    const auto* const exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction);
    return exchange != nullptr && was_seen(exchange->getCompareOperand(), *exchange) &&
           llvm::any_of(loop_.blocks(), [&](const llvm::BasicBlock* block) {
             const auto* const branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
             if (branch == nullptr || !branch->isConditional() ||
                 !threads_.dominators.dominates(block, loop_.getLoopLatch()))
               return false;
             const std::optional<bool> outcome = on_success(branch->getCondition(), *exchange);
             return outcome && !loop_.contains(branch->getSuccessor(*outcome ? 0 : 1));
           });
  }

  const llvm::Loop& loop_;
  llvm::ArrayRef<located_access> accesses_;
  const thread_pairs& threads_;
  llvm::SmallVector<const located_access*> inside_;
  instruction_set advancing_;
  instruction_set deciding_;
};

bool may_signal(const located_access& write, const located_access& poll) {
  if (!write.writes)
    return false;
  // Two captures may be views of the same data.
  if (have_different_origins(write, poll))
    return write.is_deliberate() && !write.may_be_in_tile && !poll.may_be_in_tile;
  const auto fixed_offset = [](const located_access& access) {
    return access.origin != nullptr ? access.address->getPointerOffsetFrom(
                                          access.origin, access.instruction->getDataLayout())
                                    : std::nullopt;
  };
  if (fixed_offset(write) && fixed_offset(poll) && fixed_offset(write) != fixed_offset(poll))
    return false;
  return write.is_deliberate() || write.bytes == poll.bytes;
}

/// The barriers that a thread may have passed last. Null stands for the kernel's start.
instruction_set last_barriers(const llvm::Instruction& start) {
  instruction_set found;
  instruction_set ends;
  ends.insert(&start);
  for (std::size_t next = 0; next < ends.size(); ++next) {
    const llvm::Instruction* place = ends[next];
    while (place != nullptr && pause_of(*place) != pause::barrier)
      place = place->getPrevNode();
    if (place != nullptr || ends[next]->getParent()->isEntryBlock())
      found.insert(place);
    else
      for (const llvm::BasicBlock* before : llvm::predecessors(ends[next]->getParent()))
        ends.insert(before->getTerminator());
  }
  return found;
}

bool may_come_from_tile(const located_access& signal, const located_access& poll,
                        thread_pairs& threads, bool in_one_wavefront) {
  const instruction_set barriers = last_barriers(*poll.instruction);
  return llvm::any_of(last_barriers(*signal.instruction),
                      [&](const auto* barrier) { return barriers.contains(barrier); }) &&
         threads.may_collide({.earlier = &signal,
                              .later = poll,
                              .at_any_time = true,
                              .in_one_wavefront = in_one_wavefront});
}

} // namespace

std::vector<wait_loop> find_waits(llvm::ArrayRef<located_access> accesses,
                                  const thread_pairs& threads) {
  std::vector<wait_loop> waits;
  for (const llvm::Loop* loop : threads.flow.loops().getLoopsInPreorder()) {
    if (llvm::any_of(loop->blocks(), [](const llvm::BasicBlock* block) {
          return llvm::any_of(*block, [](const auto& next) { return pause_of(next).has_value(); });
        }))
      continue;
    for (const located_access* poll : wait_finder(*loop, accesses, threads).polls()) {
      wait_loop& wait = waits.emplace_back(loop, poll);
      for (const located_access& write : accesses)
        if (may_signal(write, *poll))
          wait.signals.push_back(&write);
    }
  }
  return waits;
}

bool is_within_tile(const wait_loop& wait, thread_pairs& threads) {
  return llvm::any_of(wait.signals, [&](const located_access* signal) {
    return may_come_from_tile(*signal, *wait.poll, threads, /*in_one_wavefront=*/false);
  });
}

bool holds_lock(const wait_loop& wait, const llvm::Instruction& instruction,
                const thread_pairs& threads) {
  const llvm::Instruction* const take = wait.poll->instruction;
  if (!wait.poll->writes || &instruction == take)
    return wait.poll->writes;
  return threads.dominators.dominates(take, &instruction) &&
         llvm::any_of(wait.signals, [&](const located_access* release) {
           return release != wait.poll && release->address == wait.poll->address &&
                  leads_to(instruction, *release, wait);
         });
}

llvm::SmallVector<const located_access*> signals_of_lanes(const wait_loop& wait,
                                                          thread_pairs& threads) {
  llvm::SmallVector<const located_access*> found;
  for (const located_access* signal : wait.signals)
    if (!have_different_origins(*signal, *wait.poll) &&
        may_come_from_tile(*signal, *wait.poll, threads, /*in_one_wavefront=*/true))
      found.push_back(signal);
  return found;
}

bool leads_to(const llvm::Instruction& start, const located_access& signal, const wait_loop& wait) {
  const llvm::BasicBlock* const goal = signal.instruction->getParent();
  if (start.getParent() == goal && !signal.instruction->comesBefore(&start))
    return true;
  llvm::df_iterator_default_set<const llvm::BasicBlock*> seen;
  seen.insert(wait.loop->getHeader());
  return llvm::any_of(llvm::successors(start.getParent()), [&](const llvm::BasicBlock* next) {
    return llvm::is_contained(llvm::depth_first_ext(next, seen), goal);
  });
}

void strengthen(llvm::Instruction& access) {
  using enum llvm::AtomicOrdering;
  if (ordering_of(access) == SequentiallyConsistent)
    return;
  if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(access))
    return set_ordering(access, AcquireRelease);
  if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(access))
    return;
  llvm::Type* const type = llvm::getLoadStoreType(&access);
  const std::uint64_t bits = type->getPrimitiveSizeInBits();
  if (!type->isVectorTy() && llvm::is_contained({8U, 16U, 32U, 64U}, bits) &&
      llvm::getLoadStoreAlignment(&access).value() * 8 >= bits)
    set_ordering(access, llvm::isa<llvm::LoadInst>(access) ? Acquire : Release);
}

} // namespace hcamp::compiler::ordering
