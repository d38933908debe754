#include "targets/checked/origins.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Operator.h>

namespace hcamp::compiler::checker {
namespace {

llvm::Value* without_offsets(llvm::Value* address) {
  for (;;) {
    if (auto* const step = llvm::dyn_cast<llvm::GEPOperator>(address))
      address = step->getPointerOperand();
    else if (const std::optional<marker> element = marker::of(address, element_marker))
      address = element->address();
    else
      return address;
  }
}

/// A member's offset is a constant that is not negative.
bool stays_in_element(const llvm::GEPOperator& step) {
  if (!step.hasIndices())
    return true;
  const auto* const first = llvm::dyn_cast<llvm::ConstantInt>(step.getOperand(1));
  return first != nullptr && !first->isNegative();
}

} // namespace

element_path::element_path(llvm::Value* address) {
  for (;;) {
    if (const std::optional<marker> element = marker::of(address, element_marker)) {
      elements.push_back(*element);
      address = element->address();
    } else if (auto* const step = llvm::dyn_cast<llvm::GEPOperator>(address);
               step != nullptr && stays_in_element(*step)) {
      address = step->getPointerOperand();
    } else {
      choice = llvm::dyn_cast<llvm::PHINode>(address);
      return;
    }
  }
}

llvm::SmallSetVector<llvm::Value*, 4> roots_of(llvm::Value* address) {
  llvm::SmallSetVector<llvm::Value*, 4> roots;
  llvm::SmallPtrSet<llvm::Value*, 8> seen;
  for (llvm::SmallVector<llvm::Value*> pending = {address}; !pending.empty();)
    for (const llvm::Value* found : compiler::roots_of(pending.pop_back_val())) {
      auto* const root = const_cast<llvm::Value*>(found);
      if (const std::optional<marker> element = marker::of(root, element_marker); !element)
        roots.insert(root);
      else if (seen.insert(root).second)
        pending.push_back(element->address());
    }
  return roots;
}

origin_builder::origin origin_builder::origin_of(llvm::Value* address) {
  llvm::Type* const size_type = llvm::Type::getInt64Ty(address->getContext());
  if (const auto roots = roots_of(address); roots.size() == 1)
    return {roots.front(),
            llvm::ConstantInt::get(size_type, variable_bytes(*roots.front(), layout_))};

  auto* const choice = llvm::cast<llvm::Instruction>(without_offsets(address));
  if (const auto known = choices_.find(choice); known != choices_.end())
    return known->second;
  llvm::IRBuilder<> builder(choice);
  if (auto* const select = llvm::dyn_cast<llvm::SelectInst>(choice)) {
    const origin first = origin_of(select->getTrueValue());
    const origin second = origin_of(select->getFalseValue());
    return choices_[choice] = {
               builder.CreateSelect(select->getCondition(), first.base, second.base),
               builder.CreateSelect(select->getCondition(), first.bytes, second.bytes)};
  }
  auto* const phi = llvm::cast<llvm::PHINode>(choice);
  llvm::PHINode* const base = builder.CreatePHI(phi->getType(), phi->getNumIncomingValues());
  llvm::PHINode* const bytes = builder.CreatePHI(size_type, phi->getNumIncomingValues());
  choices_[choice] = {base, bytes};
  for (const auto& [value, block] : llvm::zip(phi->incoming_values(), phi->blocks())) {
    const origin incoming = origin_of(value);
    base->addIncoming(incoming.base, block);
    bytes->addIncoming(incoming.bytes, block);
  }
  return {base, bytes};
}

} // namespace hcamp::compiler::checker
