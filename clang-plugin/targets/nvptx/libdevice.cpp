#include "targets/nvptx/libdevice.h"

#include "ir/primitives.h"
#include "lowering/math_functions.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

#include <numbers>

namespace hcamp::compiler::nvptx {
namespace {

namespace id = llvm::Intrinsic;

/// Gives null if the operation has no approximate form.
llvm::Value* approximate(llvm::Instruction& operation) {
  using namespace llvm::PatternMatch;
  llvm::IRBuilder<> builder(&operation);
  const auto apply = [&](id::ID instruction, llvm::Value* x) {
    return builder.CreateIntrinsic(instruction, {}, {x});
  };
  const auto times = [&](llvm::Value* x, double factor) {
    return builder.CreateFMul(x, llvm::ConstantFP::get(x->getType(), factor));
  };
  llvm::Value* x = nullptr;
  if (match(&operation, m_FDiv(m_FPOne(), m_Intrinsic<id::nvvm_sqrt_approx_ftz_f>(m_Value(x)))))
    return apply(id::nvvm_rsqrt_approx_ftz_f, x);
  const auto* const call = llvm::dyn_cast<llvm::IntrinsicInst>(&operation);
  if (call == nullptr)
    return nullptr;
  x = call->getArgOperand(0);
  switch (call->getIntrinsicID()) {
  case id::sqrt:
    return apply(id::nvvm_sqrt_approx_ftz_f, x);
  case id::sin:
    return apply(id::nvvm_sin_approx_ftz_f, x);
  case id::cos:
    return apply(id::nvvm_cos_approx_ftz_f, x);
  case id::exp2:
    return apply(id::nvvm_ex2_approx_ftz_f, x);
  case id::exp:
    return apply(id::nvvm_ex2_approx_ftz_f, times(x, std::numbers::log2e));
  case id::log2:
    return apply(id::nvvm_lg2_approx_ftz_f, x);
  case id::log:
    return times(apply(id::nvvm_lg2_approx_ftz_f, x), std::numbers::ln2);
  case id::log10:
    return times(apply(id::nvvm_lg2_approx_ftz_f, x), std::numbers::ln2 / std::numbers::ln10);
  default:
    return nullptr;
  }
}

llvm::Value* call_libdevice(llvm::Instruction& operation, math_function function) {
  llvm::IRBuilder<> builder(&operation);
  auto* const call = llvm::dyn_cast<llvm::CallInst>(&operation);
  llvm::SmallVector<llvm::Value*> arguments(call != nullptr ? call->args() : operation.operands());
  const auto emit = [&](llvm::Type* result) {
    llvm::SmallVector<llvm::Type*> types;
    for (const llvm::Value* argument : arguments)
      types.push_back(argument->getType());
    return builder.CreateCall(
        operation.getModule()->getOrInsertFunction("__nv_" + function.symbol(),
                                                   llvm::FunctionType::get(result, types, false)),
        arguments);
  };
  if (function.name == "lround" || function.name == "lrint")
    function.name = function.name == "lround" ? "llround" : "llrint";
  if (!operation.getType()->isStructTy())
    return emit(operation.getType());

  // LLVM's frexp returns both results; the library's stores the exponent.
  llvm::BasicBlock& entry = operation.getFunction()->getEntryBlock();
  llvm::Value* const exponent =
      llvm::IRBuilder<>(&*entry.begin()).CreateAlloca(builder.getInt32Ty());
  arguments.push_back(exponent);
  llvm::Value* const fraction = emit(arguments.front()->getType());
  return builder.CreateInsertValue(
      builder.CreateInsertValue(llvm::PoisonValue::get(operation.getType()), fraction, 0),
      builder.CreateLoad(builder.getInt32Ty(), exponent), 1);
}

std::optional<math_function> needed_function(const llvm::Instruction& operation) {
  // The back end's own remainder is inexact for large quotients.
  if (operation.getOpcode() == llvm::Instruction::FRem)
    return math_function{"fmod", operation.getType()->isFloatTy()};
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&operation);
  if (call == nullptr || call->getIntrinsicID() == id::round)
    return std::nullopt;
  return find_math_function(*call->getCalledFunction());
}

} // namespace

llvm::Error link_math(kernel_module& kernel, llvm::StringRef path) {
  // The optimiser narrows a remainder back to its operands' type.
  promote_half_math(*kernel.body);
  bool needs_library = false;
  for (llvm::Instruction& operation :
       llvm::make_early_inc_range(llvm::instructions(*kernel.body))) {
    const bool is_fast = llvm::isa<llvm::FPMathOperator>(operation) &&
                         operation.getType()->isFloatTy() && operation.hasApproxFunc();
    if (llvm::Value* const fast = is_fast ? approximate(operation) : nullptr) {
      primitive::replace(operation, fast);
    } else if (const std::optional<math_function> function = needed_function(operation)) {
      primitive::replace(operation, call_libdevice(operation, *function));
      needs_library = true;
    }
  }
  if (!needs_library)
    return llvm::Error::success();
  if (path.empty())
    return llvm::createStringError("it calls math functions, and NVIDIA's libdevice was not found. "
                                   "Install a CUDA toolkit or name one with --cuda-path");

  llvm::Module& module = *kernel.module;
  llvm::SMDiagnostic failure;
  std::unique_ptr<llvm::Module> library =
      llvm::getLazyIRFileModule(path, failure, module.getContext());
  if (library == nullptr)
    return llvm::createStringError("'" + path + "' cannot be read (" + failure.getMessage() +
                                   "). Name another CUDA toolkit with --cuda-path");
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded);
  for (llvm::GlobalObject& object : module.global_objects())
    if (!object.isDeclaration() && &object != kernel.body)
      object.setLinkage(llvm::GlobalValue::InternalLinkage);
  return llvm::Error::success();
}

} // namespace hcamp::compiler::nvptx
