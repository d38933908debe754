#include "ranges/echoes.h"

#include "ir/primitives.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::ranges {
namespace {

/// Followed by the type.
constexpr llvm::StringLiteral echo_prefix = "__hcamp_echo.";

bool may_be_in_view(const llvm::Value* address) {
  return !llvm::isa<llvm::AllocaInst, llvm::Argument, llvm::Constant, llvm::CallInst>(
      llvm::getUnderlyingObject(address, 0));
}

/// A load of a pointer is mostly that of a captured array's address.
bool may_read_view(const llvm::Instruction& instruction) {
  const auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  return load != nullptr && !load->getType()->isPointerTy() &&
         may_be_in_view(load->getPointerOperand());
}

void add_echo(llvm::StoreInst& store) {
  llvm::Type* const type = store.getValueOperand()->getType();
  std::string name = echo_prefix.str();
  llvm::raw_string_ostream(name) << *type;
  llvm::FunctionCallee echo =
      store.getModule()->getOrInsertFunction(name, type, type, store.getPointerOperandType());
  auto* const declaration = llvm::cast<llvm::Function>(echo.getCallee());
  declaration->setDoesNotAccessMemory();
  declaration->setDoesNotThrow();
  declaration->setWillReturn();
  declaration->addParamAttr(1, llvm::Attribute::NoCapture);
  store.setOperand(0, llvm::IRBuilder<>(&store).CreateCall(
                          echo, {store.getValueOperand(), store.getPointerOperand()}));
}

} // namespace

void add_echoes(llvm::Function& body) {
  llvm::df_iterator_default_set<llvm::BasicBlock*> leads_to_read;
  for (llvm::BasicBlock& block : body)
    if (llvm::any_of(block, may_read_view))
      for (llvm::BasicBlock* before : llvm::predecessors(&block))
        llvm::for_each(llvm::inverse_depth_first_ext(before, leads_to_read), [](auto*) {});

  for (llvm::BasicBlock& block : body) {
    bool precedes_read = leads_to_read.contains(&block);
    for (llvm::Instruction& instruction : llvm::reverse(block)) {
      precedes_read |= may_read_view(instruction);
      auto* const store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
      if (store == nullptr || !precedes_read || !may_be_in_view(store->getPointerOperand()))
        continue;
      if (const llvm::Type* const type = store->getValueOperand()->getType();
          type->isIntegerTy() || type->isFloatingPointTy())
        add_echo(*store);
    }
  }
}

bool is_echo(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName().starts_with(echo_prefix);
}

void drop_unused_echoes(llvm::Function& body) {
  for (llvm::Instruction& echo : llvm::make_early_inc_range(llvm::instructions(body))) {
    if (!is_echo(echo))
      continue;
    echo.replaceUsesWithIf(echo.getOperand(0), [&](const llvm::Use& use) {
      const auto* const store = llvm::dyn_cast<llvm::StoreInst>(use.getUser());
      return store != nullptr && store->getPointerOperand() == echo.getOperand(1);
    });
    if (echo.use_empty())
      echo.eraseFromParent();
  }
}

void drop_echoes(llvm::Function& body) {
  for (llvm::Instruction& echo : llvm::make_early_inc_range(llvm::instructions(body)))
    if (is_echo(echo))
      primitive::replace(echo, echo.getOperand(0));
}

} // namespace hcamp::compiler::ranges
