#include "targets/nvptx/memory.h"

#include "ir/primitives.h"
#include "lowering/tile_memory.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::nvptx {
namespace {

constexpr unsigned global_space = 1;
constexpr unsigned shared_space = 3;

llvm::Constant* declare_shared(llvm::Module& module, llvm::Type* type, llvm::Constant* contents,
                               llvm::MaybeAlign alignment) {
  auto* const shared = new llvm::GlobalVariable(
      module, type, /*isConstant=*/false,
      contents != nullptr ? llvm::GlobalValue::InternalLinkage : llvm::GlobalValue::ExternalLinkage,
      contents, "tile_memory_" + llvm::Twine(module.global_size()), nullptr,
      llvm::GlobalValue::NotThreadLocal, shared_space);
  // Neighbouring elements can then be read with one instruction.
  shared->setAlignment(std::max(alignment.valueOrOne(), llvm::Align(16)));
  return llvm::ConstantExpr::getAddrSpaceCast(shared,
                                              llvm::PointerType::get(module.getContext(), 0));
}

} // namespace

void assign_address_spaces(kernel_module& kernel) {
  llvm::Module& module = *kernel.module;
  for (llvm::GlobalVariable* variable : tile_variables(module)) {
    llvm::Type* const type = variable->getValueType();
    variable->replaceAllUsesWith(
        declare_shared(module, type, llvm::UndefValue::get(type), variable->getAlign()));
    variable->eraseFromParent();
  }
  llvm::IRBuilder<> builder(module.getContext());
  llvm::Constant* dynamic = nullptr;
  for (llvm::CallInst* call : primitive::calls_of(module, primitive::dynamic_tile_memory)) {
    if (dynamic == nullptr)
      dynamic = declare_shared(module, llvm::ArrayType::get(builder.getInt8Ty(), 0), nullptr,
                               llvm::Align(HCAMP_BLOCK_ALIGNMENT));
    primitive::replace(*call, dynamic);
  }

  // A pointer in the argument block came from the host, so it is to global memory.
  for (llvm::Instruction& load : llvm::make_early_inc_range(llvm::instructions(*kernel.body))) {
    if (!load.hasMetadata(llvm::LLVMContext::MD_invariant_load) || !load.getType()->isPointerTy())
      continue;
    builder.SetInsertPoint(load.getNextNode());
    llvm::Value* const global = builder.CreateAddrSpaceCast(&load, builder.getPtrTy(global_space));
    load.replaceUsesWithIf(builder.CreateAddrSpaceCast(global, load.getType()),
                           [&](const llvm::Use& use) { return use.getUser() != global; });
  }
}

} // namespace hcamp::compiler::nvptx
