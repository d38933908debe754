#include "analysis/roots.h"

#include "ir/annotations.h"
#include "ir/primitives.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Operator.h>

namespace hcamp::compiler {

const llvm::Value* without_offsets(const llvm::Value* address) {
  while (const auto* const step = llvm::dyn_cast<llvm::GEPOperator>(address))
    address = step->getPointerOperand();
  return address;
}

llvm::SmallVector<const llvm::Value*> roots_of(const llvm::Value* address) {
  llvm::SmallVector<const llvm::Value*> roots;
  llvm::getUnderlyingObjects(address, roots, nullptr, /*MaxLookup=*/0);
  return roots;
}

bool is_tile_memory(const llvm::Value* root) {
  if (const auto* const variable = llvm::dyn_cast<llvm::GlobalVariable>(root))
    return variable->hasAttribute(annotation::tile_static);
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(root);
  return call != nullptr &&
         llvm::is_contained({primitive::tile_memory, primitive::dynamic_tile_memory},
                            call->getCalledOperand()->getName());
}

std::uint64_t variable_bytes(const llvm::Value& root, const llvm::DataLayout& layout) {
  if (const auto* const local = llvm::dyn_cast<llvm::AllocaInst>(&root))
    return local->getAllocationSize(layout).value_or(llvm::TypeSize::getZero()).getFixedValue();
  const auto* const global = llvm::dyn_cast<llvm::GlobalVariable>(&root);
  return global != nullptr ? layout.getTypeAllocSize(global->getValueType()).getFixedValue() : 0;
}

std::optional<std::int64_t> place_in_block(const llvm::Value* value) {
  const auto* const load = llvm::dyn_cast<llvm::LoadInst>(value);
  std::int64_t offset = 0;
  if (load == nullptr || llvm::GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset,
                                                                load->getDataLayout()) !=
                             load->getFunction()->getArg(0))
    return std::nullopt;
  return offset;
}

} // namespace hcamp::compiler
