#include "targets/nvptx/missing_operations.h"

#include "analysis/alignment.h"
#include "ir/llvm_passes.h"
#include "ir/primitives.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Target/TargetMachine.h>

namespace hcamp::compiler::nvptx {
namespace {

bool converts_long_integer(const llvm::Instruction& operation) {
  return llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst, llvm::SIToFPInst, llvm::UIToFPInst>(
             operation) &&
         std::max(operation.getType()->getScalarSizeInBits(),
                  operation.getOperand(0)->getType()->getScalarSizeInBits()) > 64;
}

/// PTX does not promise that a thread's frame has whatever alignment it declares.
void align_within_padding(llvm::AllocaInst& local) {
  const llvm::Align wanted = local.getAlign(), given(16);
  llvm::IRBuilder<> builder(&local);
  llvm::AllocaInst* const padded = builder.CreateAlloca(
      llvm::ArrayType::get(builder.getInt8Ty(), *local.getAllocationSize(local.getDataLayout()) +
                                                    wanted.value() - given.value()));
  padded->setAlignment(given);
  for (llvm::User* user : llvm::make_early_inc_range(local.users()))
    if (auto* const marker = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user))
      marker->eraseFromParent();
  primitive::replace(local, align_up(builder, padded, wanted));
}

/// Every local has a constant size, but the inliner saves the stack around one that a barrier has
/// parted from the entry block.
void make_frame_static(llvm::Function& body) {
  llvm::SmallVector<llvm::AllocaInst*> locals;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(body))) {
    const auto* const call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (auto* const local = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      locals.push_back(local);
    else if (call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::stacksave)
      primitive::replace(instruction, llvm::PoisonValue::get(call->getType()));
    else if (call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::stackrestore)
      instruction.eraseFromParent();
  }
  for (llvm::AllocaInst* local : locals) {
    if (!local->isStaticAlloca())
      local->moveBefore(&body.getEntryBlock().front());
    if (local->getAlign() > HCAMP_BLOCK_ALIGNMENT)
      align_within_padding(*local);
  }
}

} // namespace

void expand_missing_operations(kernel_module& kernel) {
  make_frame_static(*kernel.body);
  // LLVM's pass asks a target for its widest conversion. NVPTX has the same one as AMDGPU, but
  // does not say so.
  if (llvm::any_of(llvm::instructions(*kernel.body), converts_long_integer))
    run_passes(*kernel.module, "function(expand-large-fp-convert)",
               make_target_machine("amdgcn-amd-amdhsa", "", "").get());
}

} // namespace hcamp::compiler::nvptx
