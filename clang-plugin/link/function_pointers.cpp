#include "link/function_pointers.h"

#include "lowering/thread_stops.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>

namespace hcamp::compiler {
namespace {

/// Also those in constant tables that code uses, but not those of virtual functions.
llvm::SmallVector<llvm::Function*> functions_with_address_taken(llvm::Module& module) {
  llvm::SetVector<llvm::Constant*> constants;
  const auto take = [&](auto operands) {
    for (llvm::Value* operand : operands)
      if (auto* const constant = llvm::dyn_cast<llvm::Constant>(operand))
        constants.insert(constant);
  };
  for (llvm::Function& function : module)
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      take(call != nullptr ? call->args() : instruction.operands());
    }
  llvm::SmallVector<llvm::Function*> functions;
  for (std::size_t next = 0; next < constants.size(); ++next)
    if (auto* const function = llvm::dyn_cast<llvm::Function>(constants[next]))
      functions.push_back(function);
    else if (!constants[next]->getName().starts_with("_ZTV") &&
             !llvm::isa<llvm::BlockAddress>(constants[next]))
      take(constants[next]->operands());
  return functions;
}

/// Even, since a pointer to a member with its lowest bit set is to a virtual function. The highest
/// bit keeps it apart from all of the host's addresses.
llvm::Constant* number_of(const llvm::Function& function) {
  std::uint64_t hash = llvm::xxh3_64bits(function.getName());
  if (function.hasLocalLinkage() && function.getSubprogram() != nullptr)
    hash += llvm::xxh3_64bits(function.getSubprogram()->getFilename());
  return llvm::ConstantExpr::getIntToPtr(
      llvm::ConstantInt::get(llvm::Type::getInt64Ty(function.getContext()),
                             hash << 4 | std::uint64_t{1} << 63),
      function.getType());
}

void dispatch(llvm::CallInst& call, llvm::ArrayRef<llvm::Function*> callees) {
  llvm::BasicBlock* const start = call.getParent();
  llvm::BasicBlock* const join = start->splitBasicBlock(&call);
  start->getTerminator()->eraseFromParent();
  llvm::PHINode* const result =
      call.getType()->isVoidTy()
          ? nullptr
          : llvm::PHINode::Create(call.getType(), callees.size(), "", join->begin());
  const auto new_block = [&] {
    return llvm::BasicBlock::Create(call.getContext(), "", join->getParent(), join);
  };
  llvm::IRBuilder<> builder(start);
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  for (llvm::Function* callee : callees) {
    llvm::BasicBlock* const chosen = new_block();
    llvm::BasicBlock* const otherwise = new_block();
    builder.CreateCondBr(builder.CreateICmpEQ(call.getCalledOperand(), number_of(*callee)), chosen,
                         otherwise);
    builder.SetInsertPoint(chosen);
    auto* const direct = builder.Insert(llvm::cast<llvm::CallInst>(call.clone()));
    direct->setCalledFunction(callee);
    builder.CreateBr(join);
    if (result != nullptr)
      result->addIncoming(direct, chosen);
    builder.SetInsertPoint(otherwise);
  }
  builder.CreateCall(
      call.getModule()->getOrInsertFunction(stop_at_foreign_pointer, builder.getVoidTy()));
  builder.CreateUnreachable();
  if (result != nullptr)
    call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

} // namespace

void lower_function_pointers(llvm::Module& module) {
  const llvm::SmallVector<llvm::Function*> targets = functions_with_address_taken(module);
  for (llvm::Function* target : targets)
    target->replaceUsesWithIf(number_of(*target), [](const llvm::Use& use) {
      const auto* const call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
      return call == nullptr || !call->isCallee(&use);
    });

  llvm::SmallVector<llvm::CallInst*> calls;
  for (llvm::Function& function : module)
    for (llvm::Instruction& instruction : llvm::instructions(function))
      if (auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
          call != nullptr && call->isIndirectCall())
        calls.push_back(call);
  for (llvm::CallInst* call : calls) {
    const auto callees = llvm::to_vector(llvm::make_filter_range(targets, [&](const auto* target) {
      return target->getFunctionType() == call->getFunctionType() && target != call->getFunction();
    }));
    if (!callees.empty())
      dispatch(*call, callees);
  }
}

} // namespace hcamp::compiler
