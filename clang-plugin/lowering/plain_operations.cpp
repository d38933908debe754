#include "lowering/plain_operations.h"

#include "ir/primitives.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler {
namespace {

/// Gives the destination, as the C functions do.
llvm::Value* plain_block_operation(llvm::StringRef name, llvm::CallInst& call) {
  llvm::IRBuilder<> builder(&call);
  llvm::Value* const target = call.getArgOperand(0);
  llvm::Value* const source = call.getArgOperand(1);
  if (name == "memset")
    builder.CreateMemSet(target, builder.CreateTrunc(source, builder.getInt8Ty()),
                         call.getArgOperand(2), {});
  else
    builder.CreateMemTransferInst(name == "memcpy" ? llvm::Intrinsic::memcpy
                                                   : llvm::Intrinsic::memmove,
                                  target, {}, source, {}, call.getArgOperand(2));
  return target;
}

llvm::Value* plain_arithmetic(llvm::StringRef name, llvm::ConstrainedFPIntrinsic& call) {
  llvm::IRBuilder<> builder(&call);
  const llvm::SmallVector<llvm::Value*> operands(call.arg_begin(),
                                                 call.arg_begin() + call.getNonMetadataArgCount());
  if (const auto* const comparison = llvm::dyn_cast<llvm::ConstrainedFPCmpIntrinsic>(&call))
    return builder.CreateFCmp(comparison->getPredicate(), operands[0], operands[1]);
  for (unsigned code = llvm::Instruction::BinaryOpsBegin; code < llvm::Instruction::CastOpsEnd;
       ++code)
    if (name == llvm::Instruction::getOpcodeName(code))
      return llvm::Instruction::isCast(code)
                 ? builder.CreateCast(static_cast<llvm::Instruction::CastOps>(code), operands[0],
                                      call.getType())
                 : builder.CreateNAryOp(code, operands);
  return builder.CreateIntrinsic(
      call.getType(), llvm::Function::lookupIntrinsicID(("llvm." + name).str()), operands);
}

} // namespace

void restore_plain_operations(llvm::Module& module) {
  for (llvm::Function& function : module) {
    llvm::StringRef name = function.getName();
    const bool is_arithmetic = name.consume_front("llvm.experimental.constrained.");
    if (name.ends_with("_chk"))
      name = name.drop_back(4).ltrim('_');
    if (!function.isDeclaration() ||
        !(is_arithmetic || name == "memcpy" || name == "memmove" || name == "memset"))
      continue;
    for (llvm::User* user : llvm::make_early_inc_range(function.users()))
      if (auto* const call = llvm::dyn_cast<llvm::CallInst>(user);
          call != nullptr && call->getCalledFunction() == &function)
        primitive::replace(
            *call, is_arithmetic ? plain_arithmetic(name.split('.').first,
                                                    *llvm::cast<llvm::ConstrainedFPIntrinsic>(call))
                                 : plain_block_operation(name, *call));
  }
  for (llvm::Function& function : module)
    if (function.hasFnAttribute(llvm::Attribute::StrictFP)) {
      function.removeFnAttr(llvm::Attribute::StrictFP);
      for (llvm::Instruction& instruction : llvm::instructions(function))
        if (auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction))
          call->removeFnAttr(llvm::Attribute::StrictFP);
    }
}

} // namespace hcamp::compiler
