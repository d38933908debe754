#include "instrumentation/sanitizers.h"

#include "ir/llvm_passes.h"
#include "ir/primitives.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

namespace hcamp::compiler {
namespace {

bool reports_undefined_behaviour(llvm::StringRef callee) {
  return callee.starts_with("__ubsan_handle_") || callee == "llvm.ubsantrap";
}

/// A test branches to a block that holds nothing but the report.
void remove_test(llvm::CallInst& report) {
  llvm::BasicBlock* const failure = report.getParent();
  for (llvm::BasicBlock* block : llvm::to_vector(llvm::predecessors(failure)))
    if (auto* const test = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
        test != nullptr && test->isConditional() && serves_sanitizer(*test))
      test->setCondition(
          llvm::ConstantInt::getBool(test->getContext(), test->getSuccessor(0) != failure));
  report.eraseFromParent();
}

void remove_tests_if(llvm::Function& function, llvm::function_ref<bool(llvm::StringRef)> goes) {
  llvm::SmallVector<llvm::CallInst*> reports;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction))
      if (const llvm::StringRef callee = call->getCalledOperand()->getName();
          reports_undefined_behaviour(callee) && goes(callee))
        reports.push_back(call);
  if (reports.empty())
    return;
  for (llvm::CallInst* report : reports)
    remove_test(*report);
  llvm::removeUnreachableBlocks(function);
  for (llvm::BasicBlock* block : llvm::post_order(&function))
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::reverse(*block)))
      if (serves_sanitizer(instruction) && llvm::isInstructionTriviallyDead(&instruction))
        instruction.eraseFromParent();
}

/// The analyses of indices must know that signed arithmetic does not wrap.
void restore_arithmetic(llvm::WithOverflowInst& tested) {
  llvm::Value* const plain = llvm::IRBuilder<>(&tested).CreateBinOp(
      tested.getBinaryOp(), tested.getLHS(), tested.getRHS());
  if (auto* const operation = llvm::dyn_cast<llvm::BinaryOperator>(plain))
    operation->setHasNoSignedWrap(tested.isSigned());
  for (llvm::User* part : llvm::make_early_inc_range(tested.users()))
    primitive::replace(*llvm::cast<llvm::Instruction>(part),
                       llvm::cast<llvm::ExtractValueInst>(part)->getIndices().front() == 0
                           ? plain
                           : llvm::ConstantInt::getFalse(part->getType()));
  tested.eraseFromParent();
}

} // namespace

void remove_sanitizer_tests(llvm::Module& module) {
  if (llvm::none_of(module, [](const llvm::Function& function) {
        return reports_undefined_behaviour(function.getName());
      }))
    return;
  llvm::SmallVector<llvm::WithOverflowInst*> arithmetic;
  for (llvm::Function& function : module) {
    remove_tests_if(function, [](llvm::StringRef /*callee*/) { return true; });
    for (llvm::Instruction& instruction : llvm::instructions(function))
      if (llvm::isa<llvm::WithOverflowInst>(instruction) && serves_sanitizer(instruction))
        arithmetic.push_back(llvm::cast<llvm::WithOverflowInst>(&instruction));
  }
  for (llvm::WithOverflowInst* operation : arithmetic)
    restore_arithmetic(*operation);
}

void remove_all_but_overflow_tests(llvm::Function& function) {
  remove_tests_if(function, [](llvm::StringRef callee) {
    return !callee.contains("_overflow") || callee.contains("pointer") || callee.contains("cast");
  });
}

void hide_from_sanitizers(llvm::Instruction& instruction) {
  if (instruction.mayReadOrWriteMemory())
    instruction.setNoSanitizeMetadata();
}

void instrument_accesses(llvm::Module& module) {
  const auto any_has = [&](llvm::Attribute::AttrKind request) {
    return llvm::any_of(
        module, [&](const llvm::Function& function) { return function.hasFnAttribute(request); });
  };
  if (any_has(llvm::Attribute::SanitizeAddress))
    run_passes(module, "asan");
  if (any_has(llvm::Attribute::SanitizeThread))
    run_passes(module, "tsan-module,function(tsan)");
}

} // namespace hcamp::compiler
