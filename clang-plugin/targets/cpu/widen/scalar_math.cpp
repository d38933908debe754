#include "targets/cpu/widen/vector_math.h"

#include "ir/primitives.h"
#include "lowering/math_functions.h"

#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::cpu {
namespace {

std::optional<math_function> function_called_by(const llvm::Instruction& operation) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&operation);
  return call != nullptr ? find_math_function(*call->getCalledFunction()) : std::nullopt;
}

bool needs_vector_form(const llvm::Instruction& operation, const instruction_set& processor) {
  const std::optional<math_function> function = function_called_by(operation);
  if (processor.target == HCAMP_TARGET_SCALAR)
    return function && (function->symbol() == "exp10" || function->symbol() == "log10");
  return function ? has_vector_form(*function) : is_fast_reciprocal_root(operation);
}

void run_in_one_lane(llvm::Instruction& operation, const instruction_set& processor) {
  // The vector form may branch.
  llvm::BasicBlock* const before = operation.getParent();
  llvm::BasicBlock* const after = before->splitBasicBlock(&operation);
  before->getTerminator()->eraseFromParent();
  wide_builder builder(operation.getContext(), {}, processor);
  builder.SetInsertPoint(before);
  builder.SetCurrentDebugLocation(operation.getDebugLoc());

  llvm::Value* result = nullptr;
  if (const auto* const call = llvm::dyn_cast<llvm::CallInst>(&operation)) {
    llvm::SmallVector<lane_values> operands;
    for (llvm::Value* argument : call->args())
      operands.push_back({.first = argument});
    result = call_vector_math(builder, *call, operands, nullptr);
  } else {
    result = reciprocal_root(
        builder, builder.broadcast(llvm::cast<llvm::User>(operation.getOperand(1))->getOperand(0)));
  }
  primitive::replace(operation, builder.CreateExtractElement(result, std::uint64_t{0}));
  builder.CreateBr(after);
}

} // namespace

void match_scalar_math(llvm::Function& function, const instruction_set& processor) {
  llvm::SmallVector<llvm::Instruction*> operations;
  for (llvm::Instruction& operation : llvm::instructions(function)) {
    if (needs_vector_form(operation, processor))
      operations.push_back(&operation);
    // Under -flto, the linker would make exp2(3 * x) of pow(8, x), and lose digits.
    else if (const auto called = function_called_by(operation); called && called->name == "pow")
      llvm::cast<llvm::CallInst>(operation).addFnAttr(llvm::Attribute::NoBuiltin);
  }
  for (llvm::Instruction* operation : operations)
    run_in_one_lane(*operation, processor);
}

} // namespace hcamp::compiler::cpu
