#include "ranges/accesses.h"

#include "lowering/math_functions.h"
#include "ranges/echoes.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler::ranges {

llvm::SmallVector<access, 2> accesses_of(llvm::Instruction& instruction) {
  const auto of_type = [&](unsigned operand, llvm::Type* type) {
    return access{&instruction, operand,
                  llvm::ConstantInt::get(llvm::Type::getInt64Ty(type->getContext()),
                                         instruction.getDataLayout().getTypeStoreSize(type))};
  };
  const auto operand_type = [&](unsigned operand) {
    return instruction.getOperand(operand)->getType();
  };
  if (llvm::isa<llvm::LoadInst>(instruction))
    return {of_type(0, instruction.getType())};
  if (llvm::isa<llvm::StoreInst>(instruction) || is_echo(instruction))
    return {of_type(1, operand_type(0))};
  if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction))
    return {of_type(0, operand_type(1))};

  llvm::SmallVector<access, 2> found;
  auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr || call->getCalledFunction() == nullptr)
    return found;
  for (const llvm::Use& argument : call->args()) {
    if (!argument->getType()->isPointerTy())
      continue;
    if (const auto* const block = llvm::dyn_cast<llvm::MemIntrinsic>(call)) {
      found.push_back({call, argument.getOperandNo(), block->getLength()});
    } else if (const auto function = find_math_function(*call->getCalledFunction())) {
      const bool gives_integer = function->name == "frexp" || function->name == "remquo";
      found.push_back(
          of_type(argument.getOperandNo(),
                  gives_integer ? llvm::Type::getInt32Ty(call->getContext()) : operand_type(0)));
    }
  }
  return found;
}

} // namespace hcamp::compiler::ranges
