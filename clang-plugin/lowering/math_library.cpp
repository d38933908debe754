#include "lowering/math_library.h"

#include "ir/primitives.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

#include <numbers>

namespace hcamp::compiler {
namespace {

/// Gives null if the operation has no approximate form, or may not use it.
llvm::Value* approximation_of(llvm::Instruction& operation,
                              const approximate_instructions& hardware) {
  namespace id = llvm::Intrinsic;
  using namespace llvm::PatternMatch;
  if (!llvm::isa<llvm::FPMathOperator>(operation) || !operation.getType()->isFloatTy() ||
      !operation.hasApproxFunc())
    return nullptr;
  llvm::IRBuilder<> builder(&operation);
  const auto apply = [&](id::ID instruction, llvm::Value* x) {
    return builder.CreateIntrinsic(x->getType(), instruction, {x});
  };
  const auto times = [&](llvm::Value* x, double factor) {
    return builder.CreateFMul(x, llvm::ConstantFP::get(x->getType(), factor));
  };
  llvm::Value* x = nullptr;
  if (match(&operation, m_FDiv(m_FPOne(), m_Value(x))))
    if (const auto* const root = llvm::dyn_cast<llvm::IntrinsicInst>(x);
        root != nullptr && root->getIntrinsicID() == hardware.sqrt)
      return apply(hardware.rsqrt, root->getArgOperand(0));
  const auto* const call = llvm::dyn_cast<llvm::IntrinsicInst>(&operation);
  if (call == nullptr)
    return nullptr;
  x = call->getArgOperand(0);
  switch (call->getIntrinsicID()) {
  case id::sqrt:
    return apply(hardware.sqrt, x);
  case id::sin:
    return apply(hardware.sin, x);
  case id::cos:
    return apply(hardware.cos, x);
  case id::exp2:
    return apply(hardware.exp2, x);
  case id::exp:
    return apply(hardware.exp2, times(x, std::numbers::log2e));
  case id::log2:
    return apply(hardware.log2, x);
  case id::log:
    return times(apply(hardware.log2, x), std::numbers::ln2);
  case id::log10:
    return times(apply(hardware.log2, x), std::numbers::ln2 / std::numbers::ln10);
  default:
    return nullptr;
  }
}

std::optional<math_function> library_function_for(const llvm::Instruction& operation,
                                                  llvm::Intrinsic::ID native) {
  // The back ends' own remainder is inexact for large quotients.
  if (operation.getOpcode() == llvm::Instruction::FRem)
    return math_function{"fmod", operation.getType()->isFloatTy()};
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&operation);
  if (call == nullptr || call->getIntrinsicID() == native)
    return std::nullopt;
  return find_math_function(*call->getCalledFunction());
}

} // namespace

library_call::library_call(llvm::Instruction& replaced, math_function needed)
    : IRBuilder(&replaced), operation(replaced), function(needed) {
  auto* const call = llvm::dyn_cast<llvm::CallInst>(&replaced);
  llvm::append_range(arguments, call != nullptr ? call->args() : replaced.operands());
}

llvm::Value* library_call::call(const llvm::Twine& symbol, llvm::Type* result) {
  llvm::SmallVector<llvm::Type*> types;
  for (const llvm::Value* argument : arguments)
    types.push_back(argument->getType());
  return CreateCall(GetInsertBlock()->getModule()->getOrInsertFunction(
                        symbol.str(), llvm::FunctionType::get(result, types, false)),
                    arguments);
}

llvm::Value* library_call::add_output(llvm::Type* type) {
  llvm::BasicBlock& entry = GetInsertBlock()->getParent()->getEntryBlock();
  return arguments.emplace_back(llvm::IRBuilder<>(&*entry.begin()).CreateAlloca(type));
}

bool call_math_library(llvm::Function& body, const approximate_instructions& hardware,
                       llvm::Intrinsic::ID native,
                       llvm::function_ref<llvm::Value*(library_call&)> translate) {
  bool needs_library = false;
  for (llvm::Instruction& operation : llvm::make_early_inc_range(llvm::instructions(body))) {
    if (llvm::Value* const fast = approximation_of(operation, hardware)) {
      primitive::replace(operation, fast);
    } else if (const std::optional<math_function> needed =
                   library_function_for(operation, native)) {
      library_call builder(operation, *needed);
      if (llvm::Value* const result = translate(builder))
        primitive::replace(operation, result);
      else
        operation.eraseFromParent();
      needs_library = true;
    }
  }
  return needs_library;
}

llvm::Error link_math_library(llvm::Module& module, llvm::StringRef path) {
  llvm::SMDiagnostic failure;
  std::unique_ptr<llvm::Module> library =
      llvm::getLazyIRFileModule(path, failure, module.getContext());
  if (library == nullptr)
    return llvm::createStringError("'" + path + "' cannot be read (" + failure.getMessage() + ")");
  link_math_library(module, std::move(library));
  return llvm::Error::success();
}

void link_math_library(llvm::Module& module, std::unique_ptr<llvm::Module> library) {
  // They could ask for another version of AMD's code objects.
  if (llvm::NamedMDNode* const flags = library->getModuleFlagsMetadata())
    flags->eraseFromParent();
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded);
}

} // namespace hcamp::compiler
