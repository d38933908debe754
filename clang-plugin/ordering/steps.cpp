#include "ordering/steps.h"

#include "ir/effort.h"
#include "ordering/pauses.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace hcamp::compiler::ordering {
namespace {

/// Whether the order of the two is of no account: atomic updates of one kind, or stores of one
/// constant, or a look at a value before an attempt to replace it.
bool commute(const located_access& first, const located_access& second) {
  const llvm::Instruction& one = *first.instruction;
  const llvm::Instruction& other = *second.instruction;
  if (!first.writes && !second.writes)
    return true;
  if (llvm::isa<llvm::AtomicCmpXchgInst>(one) || llvm::isa<llvm::AtomicCmpXchgInst>(other)) {
    const llvm::Instruction& look = llvm::isa<llvm::AtomicCmpXchgInst>(one) ? other : one;
    const llvm::Instruction& attempt = &look == &one ? other : one;
    return &one == &other || (first.address == second.address &&
                              llvm::any_of(look.users(), [&](const llvm::User* user) {
                                return user == &attempt ||
                                       llvm::is_contained(user->users(), &attempt);
                              }));
  }
  if (first.writes != second.writes || !one.isSameOperationAs(&other))
    return false;
  if (const auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(&one))
    return update->getOperation() != llvm::AtomicRMWInst::Xchg || &one == &other;
  return llvm::isa<llvm::StoreInst>(one) && llvm::isa<llvm::Constant>(one.getOperand(0)) &&
         one.getOperand(0) == other.getOperand(0);
}

class step_placer {
public:
  step_placer(llvm::ArrayRef<located_access> accesses, llvm::ArrayRef<wait_loop> waits,
              thread_pairs& threads, bool needs_volatile)
      : waits_(waits), threads_(threads), needs_volatile_(needs_volatile) {
    for (const located_access& access : accesses)
      if (access.may_be_in_tile)
        accesses_[access.instruction].push_back(&access);
  }

  llvm::SmallVector<llvm::CallInst*> place() {
    // A step that one iteration needs may also serve between two.
    for (const bool across_iterations : {false, true})
      for (const llvm::BasicBlock* block : threads_.flow.order())
        for (const llvm::Instruction& instruction : *block)
          for (const located_access* access : accesses_.lookup(&instruction))
            protect(*access, across_iterations);
    return steps_;
  }

private:
  /// A block, and the outermost loop around it that repeats on the way from there.
  using place_in_time = std::pair<const llvm::BasicBlock*, const llvm::Loop*>;
  using rival_map = llvm::MapVector<place_in_time, llvm::SetVector<const located_access*>>;

  bool matters(const located_access& earlier, const located_access& later) const {
    return (!needs_volatile_ || earlier.instruction->isVolatile() ||
            later.instruction->isVolatile()) &&
           !have_different_origins(earlier, later) && !commute(earlier, later) &&
           llvm::none_of(waits_, [&](const wait_loop& wait) {
             return holds_lock(wait, *earlier.instruction, threads_) &&
                    holds_lock(wait, *later.instruction, threads_);
           });
  }

  /// Whether a thread on its way to `goal` stops at the step after all others have got that far.
  bool holds_back(const llvm::Instruction& step, const llvm::BasicBlock* goal) const {
    for (const llvm::Loop* loop = threads_.flow.loop_of(step.getParent());
         loop != nullptr && !loop->contains(goal); loop = loop->getParentLoop())
      if (threads_.shapes.diverges(loop))
        return false;
    return threads_.dominators.dominates(step.getParent(), goal);
  }

  /// The accesses that may come before this one with nothing between that orders them.
  /// Gives nothing if the way back is too long to follow.
  std::optional<rival_map> rivals_of(const located_access& later) const {
    const llvm::BasicBlock* const home = later.instruction->getParent();
    using walk = std::tuple<const llvm::Instruction*, const llvm::Loop*, const llvm::BasicBlock*>;
    llvm::SmallSetVector<walk, 16> walks;
    walks.insert({later.instruction, nullptr, home});
    rival_map found;
    unsigned passed = 0;
    unsigned rivals = 0;
    for (std::size_t next = 0; next < walks.size(); ++next) {
      const auto [end, repeated, goal] = walks[next];
      const llvm::BasicBlock* const block = end->getParent();
      const llvm::Instruction* place = end->getPrevNode();
      for (; place != nullptr; place = place->getPrevNode()) {
        if (const std::optional<pause> kind = pause_of(*place);
            kind && (kind == pause::barrier || holds_back(*place, goal)))
          break;
        if (!accesses_.contains(place))
          continue;
        if (++passed > most_unordered_accesses || rivals > most_rival_accesses)
          return std::nullopt;
        for (const located_access* earlier : accesses_.at(place))
          if (matters(*earlier, later))
            rivals += found[{block, repeated}].insert(earlier);
      }
      if (place != nullptr)
        continue;
      const llvm::Loop* const loop = threads_.flow.loop_of(block);
      for (const llvm::BasicBlock* before : llvm::predecessors(block))
        if (loop != nullptr && block == loop->getHeader() && loop->contains(before))
          walks.insert({before->getTerminator(), repeated != nullptr ? repeated : loop,
                        loop->contains(goal) ? before : goal});
        else
          walks.insert({before->getTerminator(),
                        repeated != nullptr && repeated->contains(before) ? repeated : nullptr,
                        goal});
    }
    return found;
  }

  void protect(const located_access& later, bool across_iterations) {
    llvm::SmallVector<place_in_time> colliding;
    const std::optional<rival_map> rivals = rivals_of(later);
    for (const auto& [where, earlier] : rivals.value_or(rival_map()))
      if ((where.second != nullptr) == across_iterations &&
          threads_.may_collide(
              {.earlier = earlier.getArrayRef(), .later = later, .repeated = where.second}))
        colliding.push_back(where);
    if (rivals && colliding.empty())
      return;

    llvm::CallInst* const step = steps_.emplace_back(add_pause(*later.instruction, pause::step));
    // The kernel now gets plainer code, however many further steps the solver would save.
    if (steps_.size() > most_for_full_effort.barriers)
      threads_.stop_solving();
    llvm::Instruction* best = later.instruction;
    for (const llvm::BasicBlock* block = best->getParent();
         llvm::BasicBlock* const above = threads_.flow.scope_of(block); block = above) {
      if (!threads_.flow.loops().isLoopHeader(block) && threads_.flow.is_inevitable(block))
        continue;
      step->moveBefore(above->getTerminator());
      const std::optional<rival_map> left = rivals_of(later);
      if (!left || (!rivals && !left->empty()) ||
          llvm::any_of(colliding,
                       [&](const place_in_time& where) { return left->contains(where); }))
        break;
      best = above->getTerminator();
    }
    step->moveBefore(best);
  }

  llvm::ArrayRef<wait_loop> waits_;
  thread_pairs& threads_;
  bool needs_volatile_;
  llvm::DenseMap<const llvm::Instruction*, llvm::SmallVector<const located_access*, 2>> accesses_;
  llvm::SmallVector<llvm::CallInst*> steps_;
};

} // namespace

llvm::SmallVector<llvm::CallInst*> place_steps(llvm::ArrayRef<located_access> accesses,
                                               llvm::ArrayRef<wait_loop> waits,
                                               thread_pairs& threads, bool needs_volatile) {
  return step_placer(accesses, waits, threads, needs_volatile).place();
}

} // namespace hcamp::compiler::ordering
