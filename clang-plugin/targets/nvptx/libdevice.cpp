#include "targets/nvptx/libdevice.h"

#include "lowering/math_library.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

extern "C" const char hcamp_gpu_math[], hcamp_gpu_math_end[];

namespace hcamp::compiler::nvptx {
namespace {

constexpr llvm::StringLiteral library_prefix = "__nv_";

llvm::Value* translate_for_libdevice(library_call& builder) {
  math_function function = builder.function;
  if (function.name == "lround" || function.name == "lrint")
    function.name = function.name == "lround" ? "llround" : "llrint";
  const std::string symbol = library_prefix.str() + function.symbol();
  llvm::Type* const result = builder.operation.getType();
  if (!result->isStructTy()) {
    auto* const call = llvm::cast<llvm::CallInst>(builder.call(symbol, result));
    if (llvm::none_of(call->args(),
                      [](llvm::Value* value) { return value->getType()->isPointerTy(); }))
      call->setDoesNotAccessMemory();
    return call;
  }

  // LLVM's frexp returns both results; the library's stores the exponent.
  llvm::Value* const exponent = builder.add_output(builder.getInt32Ty());
  llvm::Value* const fraction = builder.call(symbol, builder.arguments.front()->getType());
  return builder.CreateInsertValue(
      builder.CreateInsertValue(llvm::PoisonValue::get(result), fraction, 0),
      builder.CreateLoad(builder.getInt32Ty(), exponent), 1);
}

std::unique_ptr<llvm::Module> own_library(llvm::LLVMContext& context) {
  const llvm::StringRef bitcode(hcamp_gpu_math, hcamp_gpu_math_end - hcamp_gpu_math);
  std::unique_ptr<llvm::Module> library =
      llvm::cantFail(llvm::getLazyBitcodeModule({bitcode, "gpu_math.bc"}, context));
  for (llvm::Function& function : *library)
    for (const char* of_host : {"target-cpu", "target-features", "tune-cpu"})
      function.removeFnAttr(of_host);
  return library;
}

} // namespace

void choose_math_functions(llvm::Function& body) {
  // The optimiser narrows a remainder back to its operands' type.
  promote_half_math(body);
  namespace id = llvm::Intrinsic;
  constexpr approximate_instructions hardware = {
      id::nvvm_sqrt_approx_ftz_f, id::nvvm_rsqrt_approx_ftz_f, id::nvvm_sin_approx_ftz_f,
      id::nvvm_cos_approx_ftz_f,  id::nvvm_ex2_approx_ftz_f,   id::nvvm_lg2_approx_ftz_f};
  call_math_library(body, hardware, id::round, translate_for_libdevice);
}

llvm::Error link_math(kernel_module& kernel, llvm::StringRef path) {
  if (llvm::none_of(*kernel.module, [](const llvm::Function& callee) {
        return callee.getName().starts_with(library_prefix) && !callee.use_empty();
      }))
    return llvm::Error::success();
  llvm::Module& module = *kernel.module;
  if (path.empty())
    link_math_library(module, own_library(module.getContext()));
  else if (llvm::Error failure = link_math_library(module, path))
    return llvm::createStringError(llvm::toString(std::move(failure)) +
                                   ". Name another CUDA toolkit with --cuda-path");
  for (llvm::GlobalObject& object : module.global_objects())
    if (!object.isDeclaration() && &object != kernel.body) {
      object.setLinkage(llvm::GlobalValue::InternalLinkage);
      object.setComdat(nullptr);
    }
  return llvm::Error::success();
}

} // namespace hcamp::compiler::nvptx
