#include "targets/cpu/prepare/captured_values.h"

#include "ir/llvm_passes.h"
#include "ir/primitives.h"
#include "targets/cpu/thread/thread_function.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::cpu {
namespace {

/// LLVM's form of an `int` that was cut from a `size_t` is two shifts, whose first has no stride.
void restore_truncation(llvm::Instruction& shift) {
  using namespace llvm::PatternMatch;
  llvm::Value* wide = nullptr;
  std::uint64_t bits = 0;
  if (!match(&shift, m_AShr(m_Shl(m_Value(wide), m_SpecificInt(32)), m_ConstantInt(bits))) ||
      bits > 32 || !shift.getType()->isIntegerTy(64))
    return;
  llvm::IRBuilder<> builder(&shift);
  llvm::Value* const index =
      builder.CreateSExt(builder.CreateTrunc(wide, builder.getInt32Ty()), wide->getType());
  primitive::replace(shift, builder.CreateShl(index, 32 - bits, "", false, /*HasNSW=*/true));
}

} // namespace

void unite_captured_values(kernel_module& kernel) {
  llvm::Function& body = *kernel.body;
  llvm::Argument* const block = body.getArg(argument_block);
  llvm::IRBuilder<> builder(body.getEntryBlock().getTerminator());
  for (llvm::BasicBlock& later : llvm::drop_begin(body))
    for (llvm::Instruction& load : llvm::make_early_inc_range(later)) {
      std::int64_t offset = 0;
      if (!load.hasMetadata(llvm::LLVMContext::MD_invariant_load) ||
          llvm::GetPointerBaseWithConstantOffset(load.getOperand(0), offset,
                                                 body.getDataLayout()) != block ||
          !llvm::isSafeToSpeculativelyExecute(&load))
        continue;
      load.setOperand(0, builder.CreateInBoundsPtrAdd(block, builder.getInt64(offset)));
      load.dropUBImplyingAttrsAndUnknownMetadata(llvm::LLVMContext::MD_invariant_load);
      load.moveBefore(&*builder.GetInsertPoint());
    }
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(body)))
    restore_truncation(instruction);
  run_passes(*kernel.module, "function(early-cse<memssa>,instsimplify,simplifycfg)");
}

} // namespace hcamp::compiler::cpu
