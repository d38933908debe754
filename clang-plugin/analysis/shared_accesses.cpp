#include "analysis/shared_accesses.h"

#include "analysis/roots.h"
#include "ir/primitives.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler {
namespace {

using access_use = shared_access::use;
using value_set = llvm::SmallSetVector<const llvm::Value*, 16>;

bool calls_primitive(const llvm::Value& value, llvm::StringRef name) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&value);
  return call != nullptr && call->getCalledOperand()->getName() == name;
}

memory_set memory_of_origin(const llvm::Value* origin, const llvm::Function& body,
                            const kernel_interface& interface) {
  if (is_tile_memory(origin))
    return memory::tile;
  if (llvm::isa<llvm::AllocaInst, llvm::Constant>(origin) || origin == body.getArg(0))
    return 0;
  const std::optional<std::int64_t> place = place_in_block(origin);
  if (!place)
    return memory::unknown;
  if (interface.log_offset != 0 && place == interface.log_offset)
    return 0;
  // Further views share the last bit.
  constexpr std::size_t last_view = 60;
  for (const auto& [number, entry] : llvm::enumerate(interface.captures))
    if (entry.kind == HCAMP_CAPTURE_POINTER && place == entry.offset)
      return memory::captured;
    else if (entry.kind != HCAMP_CAPTURE_POINTER && place == entry.view_offset)
      return memory::first_view << std::min(number, last_view);
  return llvm::is_contained(llvm::map_range(interface.variables, std::mem_fn(&variable::offset)),
                            *place)
             ? memory::captured
             : memory::unknown;
}

/// The instruction, and all that is computed from its result.
value_set dependents_of(const llvm::Instruction& source) {
  value_set found;
  found.insert(&source);
  for (std::size_t next = 0; next < found.size(); ++next)
    found.insert(found[next]->user_begin(), found[next]->user_end());
  return found;
}

bool is_loaded_data(const llvm::Instruction& step) {
  return llvm::isa<llvm::LoadInst>(step) && !step.hasMetadata(llvm::LLVMContext::MD_invariant_load);
}

/// As a hash or a measurement does. Any other index walks through its array in order.
bool scatters(const llvm::Instruction& step) {
  using operation = llvm::Instruction;
  return is_loaded_data(step) ||
         llvm::is_contained<unsigned>({operation::Xor, operation::LShr, operation::AShr,
                                       operation::URem, operation::SRem, operation::FPToSI,
                                       operation::FPToUI},
                                      step.getOpcode());
}

bool has_source(const llvm::Value* address, bool (*is_wanted)(const llvm::Instruction&)) {
  value_set sources;
  sources.insert(address);
  for (std::size_t next = 0; next < sources.size(); ++next)
    if (const auto* const step = llvm::dyn_cast<llvm::Instruction>(sources[next])) {
      if (is_wanted(*step))
        return true;
      sources.insert(step->value_op_begin(), step->value_op_end());
    }
  return false;
}

bool is_tally(const llvm::Instruction& instruction) {
  const auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  return update != nullptr && update->use_empty() &&
         update->getOperation() != llvm::AtomicRMWInst::Xchg &&
         update->getOperation() != llvm::AtomicRMWInst::Nand;
}

/// Calls `add` with each address of the instruction, and what it does there.
void for_each_address(const llvm::Instruction& instruction,
                      llvm::function_ref<void(const llvm::Value*, access_use)> add) {
  if (const auto* const copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction)) {
    add(copy->getRawSource(), access_use::read);
    add(copy->getRawDest(), access_use::write);
  } else if (const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    for (const llvm::Value* argument : call->args())
      if (argument->getType()->isPointerTy() && call->mayReadOrWriteMemory())
        add(argument, access_use::write);
  } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
    add(instruction.getOperand(0), is_tally(instruction) ? access_use::tally : access_use::write);
  } else if (const llvm::Value* const address = llvm::getLoadStorePointerOperand(&instruction)) {
    add(address, llvm::isa<llvm::LoadInst>(instruction) ? access_use::read : access_use::write);
  }
}

void find_slots(std::deque<shared_access>& accesses) {
  for (shared_access& counter : accesses) {
    const auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(counter.instruction);
    if (update == nullptr || update->getOperation() != llvm::AtomicRMWInst::Add ||
        !counter.observes())
      continue;
    const value_set dependents = dependents_of(*update);
    for (shared_access& other : accesses)
      if (!other.is_signal() && other.kind != access_use::read)
        for_each_address(*other.instruction, [&](const llvm::Value* address, access_use kind) {
          if (kind == access_use::write && dependents.contains(address)) {
            other.kind = access_use::slot;
            counter.deals_slots = true;
          }
        });
  }
}

/// What is known of an access at a later point of its thread.
enum class progress : std::uint8_t {
  under_way,
  /// It has given its result: a branch or another access has needed that.
  answered,
  behind_barrier
};

/// Gives each later access with the least progress that `first` may have made by then.
llvm::DenseMap<const llvm::Instruction*, progress> later_accesses(const llvm::Instruction& first) {
  const value_set dependents = dependents_of(first);
  const auto needs_result = [&](const llvm::Instruction& step) {
    return (step.isTerminator() || step.mayReadOrWriteMemory()) &&
           llvm::any_of(step.operand_values(),
                        [&](const llvm::Value* operand) { return dependents.contains(operand); });
  };
  llvm::DenseMap<const llvm::Instruction*, progress> reached;
  llvm::SmallVector<std::pair<const llvm::Instruction*, progress>> pending = {
      {first.getNextNode(), progress::under_way}};
  while (!pending.empty())
    for (auto [step, state] = pending.pop_back_val(); step != nullptr; step = step->getNextNode()) {
      if (calls_primitive(*step, primitive::barrier))
        state = progress::behind_barrier;
      else if (state == progress::under_way && needs_result(*step))
        state = progress::answered;
      if (!step->isTerminator() && !step->mayReadOrWriteMemory())
        continue;
      const auto [known, is_new] = reached.try_emplace(step, state);
      if (!is_new && known->second <= state)
        break;
      known->second = state;
      if (step->isTerminator())
        for (const llvm::BasicBlock* next : llvm::successors(step))
          pending.emplace_back(&next->front(), state);
    }
  return reached;
}

void link_in_order(shared_access& first, shared_access& second, progress state) {
  // A barrier orders all that the tile's own threads can tell.
  const auto unordered = [state](const shared_access& signal, const shared_access& other) {
    return state != progress::behind_barrier ? other.memory
           : signal.memory == memory::tile   ? 0
                                             : other.memory & memory::global;
  };
  if (first.observes())
    first.after.push_back({&second, unordered(first, second)});
  if (!second.is_signal())
    return;
  const bool only_answers = first.kind == access_use::read || first.observes();
  if (!only_answers || state == progress::under_way)
    second.before.push_back({&first, unordered(second, first)});
}

} // namespace

memory_set memory_at(const llvm::Value* address, const llvm::Function& body,
                     const kernel_interface& interface) {
  memory_set found = 0;
  for (const llvm::Value* origin : roots_of(address))
    found |= memory_of_origin(origin, body, interface);
  return found;
}

std::deque<shared_access> find_shared_accesses(llvm::Function& body,
                                               const kernel_interface& interface) {
  std::deque<shared_access> accesses;
  for (llvm::Instruction& instruction : llvm::instructions(body))
    for_each_address(instruction, [&](const llvm::Value* address, access_use kind) {
      if (const memory_set where = memory_at(address, body, interface); where != 0)
        accesses.push_back({&instruction, where, kind});
    });
  if (llvm::none_of(accesses, std::mem_fn(&shared_access::is_signal)))
    return accesses;
  find_slots(accesses);
  for (shared_access& first : accesses) {
    const auto later = later_accesses(*first.instruction);
    const auto* const address = llvm::dyn_cast<llvm::Instruction>(first.instruction->getOperand(0));
    first.keeps_address =
        address == nullptr || !later.contains(address->getParent()->getTerminator());
    for (shared_access& second : accesses)
      if (const auto found = later.find(second.instruction); found != later.end()) {
        link_in_order(first, second, found->second);
        // Updates of one address pass on all that earlier ones have published, whatever their
        // order.
        second.follows_observer |= first.observes() && (&first != &second || !first.keeps_address);
      }
  }
  return accesses;
}

bool is_scattered(const shared_access& update) {
  return has_source(update.instruction->getOperand(0), scatters);
}

bool are_one_tally(const shared_access& first, const shared_access& second) {
  if (first.kind != access_use::tally || second.kind != access_use::tally)
    return false;
  const auto& one = llvm::cast<llvm::AtomicRMWInst>(*first.instruction);
  const auto& other = llvm::cast<llvm::AtomicRMWInst>(*second.instruction);
  if (&one == &other)
    return first.keeps_address || is_scattered(first);
  const auto table_of = [](const llvm::AtomicRMWInst& update) {
    return has_source(update.getPointerOperand(), is_loaded_data)
               ? place_in_block(llvm::getUnderlyingObject(update.getPointerOperand(), 0))
               : std::nullopt;
  };
  return one.getOperation() == other.getOperation() &&
         one.getValOperand() == other.getValOperand() && table_of(one) &&
         table_of(one) == table_of(other);
}

} // namespace hcamp::compiler
