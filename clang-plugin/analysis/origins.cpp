#include "analysis/origins.h"

#include "analysis/roots.h"
#include "ir/primitives.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler::ranges {
namespace {

/// Programs also do arithmetic on addresses as integers.
bool may_be_address(const llvm::Type* type) { return type->isPointerTy() || type->isIntegerTy(64); }

bool include(memory_set& whole, const memory_set& part) {
  const bool grows = part.test(whole);
  whole |= part;
  return grows;
}

} // namespace

origins::origins(llvm::Function& body, const kernel_interface& interface) {
  find_starts(body, interface);
  contents_.assign(memories_.size(), memory_set(memories_.size()));
  for (const auto& [number, holder] : llvm::enumerate(memories_)) {
    const auto* const global = llvm::dyn_cast_or_null<llvm::GlobalVariable>(holder.start);
    if (holder.form == memory::kind::unchecked || holder.form == memory::kind::view ||
        (global != nullptr && global->hasInitializer()))
      contents_[number].set(unchecked);
    if (holder.form == memory::kind::view)
      contents_[starts_.lookup(body.getArg(0))].set(number).set(unchecked);
  }
  contents_[starts_.lookup(body.getArg(0))].set(unchecked);

  const llvm::ReversePostOrderTraversal order(&body);
  for (bool grows = true; std::exchange(grows, false);)
    for (const llvm::BasicBlock* block : order)
      for (const llvm::Instruction& instruction : *block) {
        grows |= note_write(instruction);
        if (!may_be_address(instruction.getType()) || starts_.contains(&instruction) ||
            llvm::isa<llvm::GetElementPtrInst>(instruction))
          continue;
        if (const memory_set found = of_result(instruction); found.any())
          grows |= include(derived_[&instruction], found);
      }
}

unsigned origins::add(const memory& found) {
  memories_.push_back(found);
  return memories_.size() - 1;
}

void origins::find_starts(llvm::Function& body, const kernel_interface& interface) {
  const llvm::DataLayout& layout = body.getDataLayout();
  const auto add_variable = [&](llvm::Value& start, std::uint64_t bytes) {
    starts_[&start] = add({.form = memory::kind::variable, .start = &start, .bytes = bytes});
  };
  llvm::Argument& block = *body.getArg(0);
  add_variable(block, interface.argument_bytes);
  for (llvm::GlobalVariable& global : body.getParent()->globals())
    if (global.hasInitializer() || is_tile_memory(&global))
      add_variable(global, variable_bytes(global, layout));

  const unsigned segment =
      add({.form = memory::kind::tile_segment,
           .bytes = interface.has_one_tile_segment ? interface.tile_bytes : 0});
  for (const llvm::CallInst* call :
       primitive::calls_of(*body.getParent(), primitive::dynamic_tile_memory))
    starts_[call] = segment;

  llvm::DenseMap<std::int64_t, unsigned> views;
  for (const capture& entry : interface.captures)
    if (entry.kind != HCAMP_CAPTURE_POINTER && (entry.flags & HCAMP_CAPTURE_TEXTURE) == 0)
      views[entry.view_offset] = add({.form = memory::kind::view,
                                      .view_offset = entry.view_offset,
                                      .element_bytes = entry.element_bytes});

  for (llvm::Instruction& instruction : llvm::instructions(body)) {
    if (auto* const local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        local != nullptr && local->getAllocationSize(layout))
      add_variable(*local, variable_bytes(*local, layout));
    else if (const std::optional<std::int64_t> place = place_in_block(&instruction);
             place && may_be_address(instruction.getType()) &&
             (views.contains(*place) || instruction.getType()->isPointerTy()))
      starts_[&instruction] = views.contains(*place) ? views[*place] : unchecked;
  }
}

memory_set origins::only(unsigned number) const { return memory_set(memories_.size()).set(number); }

std::optional<unsigned> origins::started_by(const llvm::Value* pointer) const {
  const auto found = starts_.find(pointer);
  return found != starts_.end() ? std::optional(found->second) : std::nullopt;
}

memory_set origins::of(const llvm::Value* pointer) const {
  pointer = without_offsets(pointer);
  if (const auto* const number = llvm::dyn_cast<llvm::PtrToIntOperator>(pointer))
    return of(number->getPointerOperand());
  if (const std::optional<unsigned> started = started_by(pointer))
    return only(*started);
  if (const auto found = derived_.find(pointer); found != derived_.end())
    return found->second;
  return llvm::isa<llvm::GlobalValue, llvm::ConstantExpr>(pointer) ? only(unchecked)
                                                                   : memory_set(memories_.size());
}

memory_set origins::held_at(const llvm::Value* address) const {
  memory_set found(memories_.size());
  for (const memory_set holders = of(address); const unsigned holder : holders.set_bits())
    found |= contents_[holder];
  return found;
}

memory_set origins::of_result(const llvm::Instruction& instruction) const {
  using llvm::Instruction;
  const bool is_pointer = instruction.getType()->isPointerTy();
  const auto operand = [&](unsigned number) { return of(instruction.getOperand(number)); };
  memory_set found(memories_.size());
  switch (instruction.getOpcode()) {
  case Instruction::PHI:
  case Instruction::Select:
  case Instruction::Freeze:
  case Instruction::PtrToInt:
    for (const llvm::Value* source : instruction.operands())
      found |= of(source);
    return found;
  case Instruction::IntToPtr:
    // An integer of no origin may be a raw address.
    return operand(0).set(unchecked);
  case Instruction::Load:
    return is_pointer ? held_at(instruction.getOperand(0)) : found;
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Or:
  case Instruction::And:
    return operand(0) | operand(1);
  default:
    return is_pointer ? only(unchecked) : found;
  }
}

bool origins::note_write(const llvm::Instruction& instruction) {
  const llvm::Value* address = nullptr;
  memory_set written;
  if (const auto* const store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    const llvm::Value* const value = store->getValueOperand();
    address = store->getPointerOperand();
    written = of(value);
    // A pointer may travel as another type.
    if (value->getType()->getPrimitiveSizeInBits() >= 64 && !llvm::isa<llvm::Constant>(value))
      written.set(unchecked);
  } else if (const auto* const copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction)) {
    address = copy->getRawDest();
    written = held_at(copy->getRawSource());
  } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
    address = instruction.getOperand(0);
    written = only(unchecked);
  } else {
    return false;
  }
  bool grows = false;
  // A pointer in the program's own data is a raw one, whoever put it there.
  for (const memory_set holders = of(address); const unsigned holder : holders.set_bits())
    if (holder != unchecked && memories_[holder].form != memory::kind::view)
      grows |= include(contents_[holder], written);
  return grows;
}

} // namespace hcamp::compiler::ranges
