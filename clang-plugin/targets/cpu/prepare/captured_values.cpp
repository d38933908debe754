#include "targets/cpu/prepare/prepare.h"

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

bool leads_to_address(const llvm::Value& value, unsigned depth = 3) {
  return depth > 0 && llvm::any_of(value.users(), [&](const llvm::User* user) {
           return llvm::isa<llvm::GetElementPtrInst>(user) ||
                  (llvm::isa<llvm::CastInst, llvm::AddOperator>(user) &&
                   leads_to_address(*user, depth - 1));
         });
}

/// LLVM's form of `i > 0 ? i - 1 : i` adds the outcome of the test, which has no stride.
void restore_choice(llvm::Instruction& sum) {
  using namespace llvm::PatternMatch;
  llvm::Value* index = nullptr;
  llvm::Instruction* test = nullptr;
  llvm::Instruction* step = nullptr;
  if (!match(&sum, m_c_Add(m_Value(index),
                           m_CombineAnd(m_ZExtOrSExt(m_Instruction(test)), m_Instruction(step)))) ||
      !llvm::isa<llvm::ICmpInst>(test) || !leads_to_address(sum))
    return;
  llvm::IRBuilder<> builder(&sum);
  llvm::Value* const moved = builder.CreateAdd(
      index, llvm::ConstantInt::getSigned(sum.getType(), llvm::isa<llvm::ZExtInst>(step) ? 1 : -1),
      "", false, sum.hasNoSignedWrap());
  primitive::replace(sum, builder.CreateSelect(test, moved, index));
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
    if (instruction.getOpcode() == llvm::Instruction::Add)
      restore_choice(instruction);
    else
      restore_truncation(instruction);
  run_passes(*kernel.module, "function(early-cse<memssa>,instsimplify,simplifycfg)");
}

} // namespace hcamp::compiler::cpu
