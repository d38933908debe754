#include "lowering/tile_memory.h"

#include "ir/annotations.h"

#include <hcamp/kernel_abi.h>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace hcamp::compiler {
namespace {

bool is_annotation(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::var_annotation;
}

void make_shared(llvm::AllocaInst& local) {
  for (llvm::User* user : llvm::make_early_inc_range(local.users()))
    if (auto* const marker = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user))
      marker->eraseFromParent();
  local.replaceAllUsesWith(
      add_tile_variable(*local.getModule(), local.getAllocatedType(), local.getAlign()));
}

} // namespace

const llvm::AllocaInst* annotated_tile_variable(const llvm::Instruction& instruction) {
  llvm::StringRef text;
  return is_annotation(instruction) &&
                 llvm::getConstantStringInfo(instruction.getOperand(1), text) &&
                 text == annotation::tile_static
             ? llvm::dyn_cast<llvm::AllocaInst>(instruction.getOperand(0))
             : nullptr;
}

void lower_tile_memory(llvm::Module& module) {
  llvm::SmallVector<llvm::Instruction*> annotations;
  for (llvm::Function& function : module)
    for (llvm::Instruction& instruction : llvm::instructions(function))
      if (is_annotation(instruction))
        annotations.push_back(&instruction);
  for (llvm::Instruction* marker : annotations) {
    if (annotated_tile_variable(*marker) != nullptr)
      make_shared(*llvm::cast<llvm::AllocaInst>(marker->getOperand(0)));
    marker->eraseFromParent();
  }
}

llvm::GlobalVariable* add_tile_variable(llvm::Module& module, llvm::Type* type,
                                        llvm::Align alignment) {
  auto* const shared = new llvm::GlobalVariable(module, type, /*isConstant=*/false,
                                                llvm::GlobalValue::ExternalLinkage,
                                                /*Initializer=*/nullptr, "tile_static");
  shared->setAlignment(alignment);
  shared->addAttribute(annotation::tile_static);
  return shared;
}

llvm::SmallVector<llvm::GlobalVariable*> tile_variables(llvm::Module& module) {
  llvm::SmallVector<llvm::GlobalVariable*> variables;
  for (llvm::GlobalVariable& global : module.globals())
    if (global.hasAttribute(annotation::tile_static))
      variables.push_back(&global);
  return variables;
}

std::uint32_t tile_bytes_of(llvm::Module& module) {
  std::uint64_t bytes = 0;
  for (const llvm::GlobalVariable* variable : tile_variables(module)) {
    if (const llvm::Align alignment = variable->getAlign().valueOrOne();
        alignment > HCAMP_BLOCK_ALIGNMENT)
      bytes = llvm::alignTo(bytes, alignment);
    bytes += module.getDataLayout().getTypeAllocSize(variable->getValueType());
  }
  return static_cast<std::uint32_t>(bytes);
}

} // namespace hcamp::compiler
