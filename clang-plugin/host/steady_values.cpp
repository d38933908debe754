#include "host/steady_values.h"

#include "host/library_marks.h"

#include <hcamp/kernel_abi.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <cstddef>

namespace hcamp::compiler::host {
namespace {

/// C++ lets the store of a byte change a pointer, such as a lambda's reference to a view. But the
/// numbers that a loop writes through a view are no pieces of the pointers that lead to its views.
bool stores_small_element(const llvm::Instruction& writer) {
  const auto* const store = llvm::dyn_cast<llvm::StoreInst>(&writer);
  if (store == nullptr)
    return false;
  const llvm::Type& type = *store->getValueOperand()->getType();
  const auto* const start =
      llvm::dyn_cast<llvm::IntToPtrInst>(llvm::getUnderlyingObject(store->getPointerOperand()));
  const auto* const field =
      start ? llvm::dyn_cast<llvm::Instruction>(start->getOperand(0)) : nullptr;
  return field != nullptr && is_marked_load(*field) &&
         (type.isFloatingPointTy() || (type.isIntegerTy() && type.getIntegerBitWidth() < 64));
}

} // namespace

steady_values::steady_values(const llvm::Loop& loop, const block_set& hot, llvm::AAResults& aliases)
    : loop_(loop), hot_(hot), aliases_(aliases),
      layout_(loop.getHeader()->getModule()->getDataLayout()) {
  llvm::SmallVector<llvm::LoadInst*> tickets;
  for (llvm::BasicBlock* block : hot)
    for (llvm::Instruction& instruction : *block)
      if (view_bytes_around(instruction))
        tickets.push_back(llvm::cast<llvm::LoadInst>(&instruction));
      else if (instruction.mayWriteToMemory() && !is_marked_load(instruction))
        writers_.push_back(&instruction);
  for (llvm::LoadInst* ticket : tickets)
    if (const auto [base, offset] = place_of(*ticket->getPointerOperand()); base != nullptr)
      views_.push_back({{base, offset - std::int64_t{offsetof(hcamp_view, ticket)}},
                        static_cast<std::int64_t>(*view_bytes_around(*ticket))});
}

llvm::Value* steady_values::leader_of(llvm::Value& value) {
  auto* const instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  if (instruction == nullptr || !loop_.contains(instruction))
    return &value;
  // A value that is made from itself finds null here.
  if (const auto [found, is_new] = known_.try_emplace(&value); !is_new)
    return found->second;
  llvm::Value* const leader = find_leader(*instruction);
  return known_[&value] = leader;
}

llvm::Value* steady_values::find_leader(llvm::Instruction& instruction) {
  if (auto* const phi = llvm::dyn_cast<llvm::PHINode>(&instruction))
    return leader_of_phi(*phi);
  if (!llvm::all_of(instruction.operand_values(),
                    [&](llvm::Value* each) { return leader_of(*each); }))
    return nullptr;
  auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  if (load != nullptr
          ? !is_unchanged(*load)
          : instruction.mayReadOrWriteMemory() || !llvm::isSafeToSpeculativelyExecute(&instruction))
    return nullptr;
  const auto is_equal = [&](llvm::Value* a, llvm::Value* b) {
    return leader_of(*a) == leader_of(*b);
  };
  for (llvm::Instruction* earlier : leaders_)
    if (earlier->isSameOperationAs(&instruction) &&
        std::equal(earlier->value_op_begin(), earlier->value_op_end(), instruction.value_op_begin(),
                   is_equal))
      return earlier;
  return leaders_.emplace_back(&instruction);
}

/// A view in registers gets its new tickets through phis, but only from blocks that are not hot.
llvm::Value* steady_values::leader_of_phi(llvm::PHINode& phi) {
  const auto is_at_top = [this](llvm::PHINode& each) {
    return each.getParent() == loop_.getHeader();
  };
  llvm::SmallSetVector<llvm::Value*, 8> sources;
  sources.insert(&phi);
  llvm::Value* leader = nullptr;
  bool may_keep_its_value = false;
  for (std::size_t next = 0; next < sources.size(); ++next) {
    auto* const joint = llvm::dyn_cast<llvm::PHINode>(sources[next]);
    if (joint == &phi || (joint != nullptr && loop_.contains(joint) && !is_at_top(*joint))) {
      for (const llvm::Use& incoming : joint->incoming_values())
        if (hot_.contains(joint->getIncomingBlock(incoming))) {
          sources.insert(incoming);
          may_keep_its_value |= incoming == &phi;
        }
      continue;
    }
    llvm::Value* const own = leader_of(*sources[next]);
    if (own == nullptr || (leader != nullptr && own != leader))
      return nullptr;
    leader = own;
  }
  if (leader == nullptr)
    return &phi;
  if (is_at_top(phi)) {
    if (may_keep_its_value || !phi.getType()->isIntOrPtrTy())
      return nullptr;
    carried_.push_back(&phi);
  }
  return leader;
}

bool steady_values::is_unchanged(llvm::LoadInst& load) {
  return is_marked_load(load) || reads_view(load) ||
         llvm::none_of(writers_, [&](llvm::Instruction* writer) {
           return !(load.getType()->isPointerTy() && stores_small_element(*writer)) &&
                  llvm::isModSet(aliases_.getModRefInfo(writer, llvm::MemoryLocation::get(&load)));
         });
}

bool steady_values::reads_view(llvm::LoadInst& load) {
  const place first = place_of(*load.getPointerOperand());
  const auto bytes = static_cast<std::int64_t>(layout_.getTypeStoreSize(load.getType()));
  return llvm::any_of(views_, [&](const view& each) {
    const std::int64_t within = first.second - each.start.second;
    return first.first == each.start.first && within >= 0 && within + bytes <= each.bytes;
  });
}

steady_values::place steady_values::place_of(llvm::Value& address) {
  std::int64_t offset = 0;
  llvm::Value* const base = llvm::GetPointerBaseWithConstantOffset(&address, offset, layout_);
  return {leader_of(*base), offset};
}

} // namespace hcamp::compiler::host
