#include "targets/checked/origins.h"

#include "ir/annotations.h"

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
  for (llvm::SmallVector<llvm::Value*> pending = {address}; !pending.empty();) {
    llvm::Value* const value = without_offsets(pending.pop_back_val());
    if (!seen.insert(value).second)
      continue;
    if (auto* const phi = llvm::dyn_cast<llvm::PHINode>(value))
      llvm::append_range(pending, phi->incoming_values());
    else if (auto* const select = llvm::dyn_cast<llvm::SelectInst>(value))
      pending.append({select->getTrueValue(), select->getFalseValue()});
    else
      roots.insert(value);
  }
  return roots;
}

bool is_tile_memory(const llvm::Value* root) {
  if (const auto* const variable = llvm::dyn_cast<llvm::GlobalVariable>(root))
    return variable->hasAttribute(annotation::tile_static);
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(root);
  return call != nullptr && call->getCalledFunction()->getName().ends_with("tile_memory");
}

std::uint64_t variable_bytes(const llvm::Value& root, const llvm::DataLayout& layout) {
  if (const auto* const local = llvm::dyn_cast<llvm::AllocaInst>(&root))
    return local->getAllocationSize(layout)->getFixedValue();
  const auto* const global = llvm::dyn_cast<llvm::GlobalVariable>(&root);
  return global != nullptr ? layout.getTypeAllocSize(global->getValueType()).getFixedValue() : 0;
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
