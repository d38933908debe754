#include "lowering/atomic_orders.h"

#include "analysis/shared_accesses.h"
#include "ir/effort.h"
#include "lowering/argument_block.h"
#include "lowering/flatten.h"

#include <llvm/ADT/TypeSwitch.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler {
namespace {

constexpr llvm::StringLiteral needs_mark = "hcamp.needs";

/// The memory that some accesses touch, by what they do there.
class footprint {
public:
  using use = shared_access::use;

  footprint() = default;
  /// Of the neighbours of a signal. Slots are distinct only for a counter that deals them out.
  footprint(const shared_access& signal, llvm::ArrayRef<shared_access::neighbour> neighbours) {
    for (const auto& [access, where] : neighbours)
      at(access->kind == use::slot && !signal.deals_slots ? use::write : access->kind) |= where;
  }

  memory_set& at(use kind) { return by_use_[static_cast<std::size_t>(kind)]; }
  memory_set at(use kind) const { return by_use_[static_cast<std::size_t>(kind)]; }
  void add(const footprint& other) {
    for (const use kind : uses)
      at(kind) |= other.at(kind);
  }

  static constexpr std::array uses = {use::read, use::write, use::slot, use::tally};

private:
  std::array<memory_set, uses.size()> by_use_{};
};

/// Who could tell the order of a kernel's accesses, in a launch of one exposure.
class witnesses {
public:
  using use = shared_access::use;

  witnesses(const std::deque<shared_access>& accesses, hcamp_exposure exposure)
      : exposure_(exposure) {
    memory_set written = 0;
    memory_set stored_plainly = 0;
    for (const shared_access& access : accesses) {
      if (access.kind != use::read) {
        written |= access.memory;
        stored_plainly |= access.is_signal() ? 0 : access.memory;
      }
      if (access.is_signal() && access.kind != use::tally)
        order_sensitive_ |= access.memory;
      if (access.observes()) {
        observed_ |= access.memory;
        consumed_.add({access, access.after});
      }
    }
    for (const shared_access& access : accesses)
      add_publications(access);
    // Programs also raise a flag with a plain store, behind a fence or a barrier.
    if (may_overlap(stored_plainly & memory::global, observed_))
      published_.at(use::write) |= written & memory::global;
  }

  bool needs_fence_before(const shared_access& atomic) const {
    return must_follow_atomic(atomic) ||
           (atomic.kind != use::read && (publishes_outside(atomic, false) || publishes(atomic)));
  }

  /// No processor makes a store before it knows that it must, so only loads need this fence.
  bool needs_fence_after(const shared_access& atomic) const {
    footprint loads;
    for (const auto& [access, where] : atomic.after)
      if (access->kind == use::read)
        loads.at(use::read) |= where;
    return conflict(published_, loads);
  }

  bool must_follow_atomic(const shared_access& atomic) const {
    const auto is_sensitive = [&](const shared_access::neighbour& earlier) {
      return earlier.access->is_signal() &&
             (is_outside(earlier.memory) || may_overlap(earlier.memory, order_sensitive_));
    };
    return atomic.kind == use::tally ? publishes_outside(atomic, true)
                                     : llvm::any_of(atomic.before, is_sensitive);
  }

private:
  void add_publications(const shared_access& access) {
    if (is_outside(access.memory) && access.observes())
      published_.at(use::write) |= memory::global;
    if (access.kind == use::read)
      return;
    if (is_outside(access.memory) && access.follows_observer)
      consumed_.at(use::write) |= memory::global;
    if (access.is_signal() && may_overlap(access.memory, observed_))
      published_.add({access, access.before});
  }

  bool publishes(const shared_access& atomic) const {
    const bool passes_on = atomic.follows_observer && conflict(published_, consumed_);
    return may_overlap(atomic.memory, observed_)
               ? passes_on || conflict({atomic, atomic.before}, consumed_)
               : passes_on && is_outside(atomic.memory);
  }

  bool publishes_outside(const shared_access& atomic, bool counts_only_signals) const {
    return is_outside(atomic.memory) &&
           llvm::any_of(atomic.before, [&](const shared_access::neighbour& earlier) {
             return (earlier.memory & memory::global) != 0 &&
                    (earlier.access->is_signal() || !counts_only_signals) &&
                    (exposure_ == HCAMP_EXPOSED_TO_HOST || !are_one_tally(*earlier.access, atomic));
           });
  }

  /// Nobody else uses a view during a launch, unless it has adopted memory that they have too.
  bool is_outside(memory_set where) const {
    return (where & (exposure_ == HCAMP_EXPOSED_TO_HOST ? memory::global : memory::raw)) != 0;
  }

  bool may_overlap(memory_set one, memory_set other) const {
    const auto widened = [&](memory_set where) {
      const memory_set vague = exposure_ == HCAMP_EXPOSED_TO_QUEUES ? memory::raw : memory::global;
      return where | ((where & vague) != 0 ? memory::global : 0) |
             ((where & memory::unknown) != 0 ? memory::tile : 0);
    };
    return ((widened(one) & other) | (one & widened(other))) != 0;
  }

  bool conflict(const footprint& one, const footprint& other) const {
    for (const use first : footprint::uses)
      for (const use second : footprint::uses)
        if ((first != second || first == use::write) &&
            may_overlap(one.at(first), other.at(second)))
          return true;
    return false;
  }

  hcamp_exposure exposure_;
  memory_set observed_ = 0;
  memory_set order_sensitive_ = 0;
  footprint published_; ///< What comes before the signals that the launch observes.
  footprint consumed_;  ///< What comes after it has observed one.
};

bool is_update(const llvm::Instruction& access) {
  return llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(access);
}

bool is_ordered(const llvm::Instruction& access) {
  return !llvm::isa<llvm::FenceInst>(access) && llvm::isStrongerThanMonotonic(ordering_of(access));
}

llvm::AtomicOrdering order_with(bool fence_before, bool fence_after) {
  using enum llvm::AtomicOrdering;
  if (fence_before)
    return fence_after ? SequentiallyConsistent : Release;
  return fence_after ? Acquire : Monotonic;
}

void record(llvm::Instruction& access, const atomic_needs& needs) {
  const std::array<std::uint8_t, 3> fields = {static_cast<std::uint8_t>(needs.fence_before),
                                              static_cast<std::uint8_t>(needs.fence_after),
                                              static_cast<std::uint8_t>(needs.target)};
  llvm::LLVMContext& context = access.getContext();
  access.setMetadata(
      needs_mark,
      llvm::MDNode::get(context,
                        llvm::MDString::get(context, llvm::toStringRef(llvm::ArrayRef(fields)))));
}

atomic_needs::reach reach_of(memory_set where) {
  using enum atomic_needs::reach;
  return where == memory::tile            ? tile
         : (where & memory::unknown) != 0 ? any_memory
                                          : captured_memory;
}

atomic_needs find_needs(const shared_access& access, llvm::ArrayRef<witnesses> by_exposure) {
  const llvm::AtomicOrdering order = ordering_of(*access.instruction);
  const auto least = [&](bool is_asked_for, auto is_needed) {
    const auto* const found = llvm::find_if(by_exposure, [&](const witnesses& launch) {
      return is_asked_for && (launch.*is_needed)(access);
    });
    return static_cast<hcamp_exposure>(found - by_exposure.begin());
  };
  return {least(llvm::isReleaseOrStronger(order), &witnesses::needs_fence_before),
          least(llvm::isAcquireOrStronger(order), &witnesses::needs_fence_after),
          reach_of(access.memory)};
}

bool has_needs(const shared_access& access) {
  return is_ordered(*access.instruction) ||
         (access.is_signal() && (access.memory & memory::raw) != 0);
}

/// Takes linear time, where the search for witnesses looks at each pair of accesses.
void keep_all_orders(llvm::Function& body, const kernel_interface& interface) {
  const auto in_any_launch = [](bool is_asked_for) {
    return is_asked_for ? HCAMP_EXPOSED_TO_QUEUES : HCAMP_EXPOSURES;
  };
  for (llvm::Instruction& atomic : llvm::instructions(body)) {
    const llvm::Value* const address =
        is_update(atomic) ? atomic.getOperand(0) : llvm::getLoadStorePointerOperand(&atomic);
    if (address == nullptr)
      continue;
    const shared_access access{&atomic, memory_at(address, body, interface), {}};
    if (access.memory != 0 && has_needs(access))
      record(atomic, {in_any_launch(llvm::isReleaseOrStronger(ordering_of(atomic))),
                      in_any_launch(llvm::isAcquireOrStronger(ordering_of(atomic))),
                      reach_of(access.memory)});
  }
}

} // namespace

void weaken_atomics(kernel_module& kernel, const kernel_interface& interface, bool optimises) {
  if (llvm::none_of(llvm::instructions(*kernel.body), std::mem_fn(&llvm::Instruction::isAtomic)))
    return;
  if (current_effort() == effort::least)
    return keep_all_orders(*kernel.body, interface);
  // An order has kept the optimiser from moving any load across, even that of a captured value.
  const auto tidy = [&, has_order = llvm::any_of(llvm::instructions(*kernel.body), is_ordered)] {
    if (!has_order)
      return;
    simplify(kernel, optimises);
    mark_invariant_loads(*kernel.body);
  };
  tidy();
  const std::deque<shared_access> accesses = find_shared_accesses(*kernel.body, interface);
  const std::array by_exposure = {witnesses(accesses, HCAMP_EXPOSED_TO_QUEUES),
                                  witnesses(accesses, HCAMP_EXPOSED_TO_OVERLAPS),
                                  witnesses(accesses, HCAMP_EXPOSED_TO_HOST)};
  constexpr hcamp_exposure usual = HCAMP_EXPOSED_TO_OVERLAPS;
  for (const shared_access& access : accesses) {
    llvm::Instruction& atomic = *access.instruction;
    if (!has_needs(access))
      continue;
    const atomic_needs needs = find_needs(access, by_exposure);
    record(atomic, needs);
    // A CPU keeps a store ahead of a later load only if both stay as they are.
    if (is_ordered(atomic) && is_update(atomic))
      set_ordering(atomic,
                   by_exposure[usual].must_follow_atomic(access)
                       ? llvm::AtomicOrdering::SequentiallyConsistent
                       : order_with(needs.fence_before <= usual, needs.fence_after <= usual));
  }
  tidy();
}

std::optional<atomic_needs> needs_of(const llvm::Instruction& access) {
  const llvm::MDNode* const node = access.getMetadata(needs_mark);
  if (node == nullptr)
    return std::nullopt;
  const llvm::StringRef fields = llvm::cast<llvm::MDString>(node->getOperand(0))->getString();
  return atomic_needs{static_cast<hcamp_exposure>(fields[0]),
                      static_cast<hcamp_exposure>(fields[1]),
                      static_cast<atomic_needs::reach>(fields[2])};
}

void order_for_any_exposure(llvm::Instruction& access) {
  if (const std::optional<atomic_needs> needs = needs_of(access); needs && is_update(access))
    set_ordering(access, order_with(needs->fence_before != HCAMP_EXPOSURES,
                                    needs->fence_after != HCAMP_EXPOSURES));
}

llvm::AtomicOrdering ordering_of(const llvm::Instruction& instruction) {
  return llvm::TypeSwitch<const llvm::Instruction*, llvm::AtomicOrdering>(&instruction)
      .Case<llvm::LoadInst, llvm::StoreInst, llvm::FenceInst, llvm::AtomicRMWInst>(
          [](const auto* atomic) { return atomic->getOrdering(); })
      .Case([](const llvm::AtomicCmpXchgInst* exchange) { return exchange->getMergedOrdering(); })
      .Default(llvm::AtomicOrdering::NotAtomic);
}

void set_ordering(llvm::Instruction& access, llvm::AtomicOrdering order) {
  llvm::TypeSwitch<llvm::Instruction*>(&access)
      .Case<llvm::LoadInst, llvm::StoreInst, llvm::AtomicRMWInst>(
          [&](auto* atomic) { atomic->setOrdering(order); })
      .Case([&](llvm::AtomicCmpXchgInst* exchange) {
        exchange->setSuccessOrdering(order);
        exchange->setFailureOrdering(llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(order));
      });
}

} // namespace hcamp::compiler
