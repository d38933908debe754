#include "targets/amdgpu/ocml.h"

#include "ir/primitives.h"
#include "lowering/math_functions.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

#include <numbers>

namespace hcamp::compiler::amdgpu {
namespace {

namespace id = llvm::Intrinsic;

/// Gives null if the operation has no approximate form.
llvm::Value* approximate(llvm::Instruction& operation) {
  using namespace llvm::PatternMatch;
  llvm::IRBuilder<> builder(&operation);
  const auto apply = [&](id::ID instruction, llvm::Value* x) {
    return builder.CreateUnaryIntrinsic(instruction, x);
  };
  const auto times = [&](llvm::Value* x, double factor) {
    return builder.CreateFMul(x, llvm::ConstantFP::get(x->getType(), factor));
  };
  llvm::Value* x = nullptr;
  if (match(&operation, m_FDiv(m_FPOne(), m_Intrinsic<id::amdgcn_sqrt>(m_Value(x)))))
    return apply(id::amdgcn_rsq, x);
  const auto* const call = llvm::dyn_cast<llvm::IntrinsicInst>(&operation);
  if (call == nullptr)
    return nullptr;
  x = call->getArgOperand(0);
  switch (call->getIntrinsicID()) {
  case id::sqrt:
    return apply(id::amdgcn_sqrt, x);
  // The back end turns these two into the hardware's, with the reduction that a processor needs.
  case id::sin:
  case id::cos:
    return apply(call->getIntrinsicID(), x);
  case id::exp2:
    return apply(id::amdgcn_exp2, x);
  case id::exp:
    return apply(id::amdgcn_exp2, times(x, std::numbers::log2e));
  case id::log2:
    return apply(id::amdgcn_log, x);
  case id::log:
    return times(apply(id::amdgcn_log, x), std::numbers::ln2);
  case id::log10:
    return times(apply(id::amdgcn_log, x), std::numbers::ln2 / std::numbers::ln10);
  default:
    return nullptr;
  }
}

class ocml_builder : llvm::IRBuilder<> {
public:
  explicit ocml_builder(llvm::Instruction& operation)
      : IRBuilder(&operation), result_(operation.getType()),
        real_(operation.getOperand(0)->getType()) {
    auto* const call = llvm::dyn_cast<llvm::CallInst>(&operation);
    llvm::append_range(arguments_, call != nullptr ? call->args() : operation.operands());
  }

  /// Null for a function without a result.
  llvm::Value* translate(llvm::StringRef name) {
    if (name.ends_with("lround") || name.ends_with("lrint"))
      return CreateFPToSI(call(name.ends_with("round") ? "round" : "rint", real_), result_);
    if (name == "sincos") {
      llvm::Value* const cosine = arguments_.pop_back_val();
      llvm::Value* const sine = arguments_.pop_back_val();
      CreateStore(call_with_output(name, real_, cosine), sine);
      return nullptr;
    }
    if (arguments_.back()->getType()->isPointerTy())
      return call_with_output(name, name == "modf" ? real_ : getInt32Ty(),
                              arguments_.pop_back_val());
    return call(name == "powi" ? "pown" : name, result_);
  }

private:
  llvm::Value* call(llvm::StringRef name, llvm::Type* result) {
    llvm::SmallVector<llvm::Type*> types;
    for (const llvm::Value* argument : arguments_)
      types.push_back(argument->getType());
    return CreateCall(
        GetInsertBlock()->getModule()->getOrInsertFunction(
            ("__ocml_" + name + "_f" + llvm::Twine(real_->getScalarSizeInBits())).str(),
            llvm::FunctionType::get(result, types, false)),
        arguments_);
  }

  /// The library stores second results to private memory only.
  llvm::Value* call_with_output(llvm::StringRef name, llvm::Type* output, llvm::Value* target) {
    llvm::BasicBlock& entry = GetInsertBlock()->getParent()->getEntryBlock();
    llvm::Value* const local = llvm::IRBuilder<>(&*entry.begin()).CreateAlloca(output);
    arguments_.push_back(local);
    llvm::Value* const first = call(name, real_);
    CreateStore(CreateLoad(output, local), target);
    return first;
  }

  llvm::Type* result_;
  llvm::Type* real_;
  llvm::SmallVector<llvm::Value*> arguments_;
};

std::optional<llvm::StringRef> needed_function(const llvm::Instruction& operation) {
  // The back end's own remainder is inexact for large quotients.
  if (operation.getOpcode() == llvm::Instruction::FRem)
    return "fmod";
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&operation);
  if (call == nullptr || call->getIntrinsicID() == id::frexp)
    return std::nullopt;
  const std::optional<math_function> function = find_math_function(*call->getCalledFunction());
  return function ? std::optional(function->name) : std::nullopt;
}

/// The library's own files for these lack the processors that are newer than it.
void define_controls(llvm::Module& module, const processor& gpu) {
  const std::pair<const char*, unsigned> controls[] = {
      {"__oclc_ISA_version",
       gpu.version.Major * 1000 + gpu.version.Minor * 100 + gpu.version.Stepping},
      {"__oclc_correctly_rounded_sqrt32", 1},
      {"__oclc_daz_opt", 0},
      {"__oclc_finite_only_opt", 0},
      {"__oclc_unsafe_math_opt", 0}};
  for (const auto& [name, value] : controls)
    if (llvm::GlobalVariable* const control = module.getNamedGlobal(name)) {
      control->setInitializer(llvm::ConstantInt::get(control->getValueType(), value));
      control->setConstant(true);
    }
}

} // namespace

void call_ocml(llvm::Function& body) {
  for (llvm::Instruction& operation : llvm::make_early_inc_range(llvm::instructions(body))) {
    const bool is_fast = llvm::isa<llvm::FPMathOperator>(operation) &&
                         operation.getType()->isFloatTy() && operation.hasApproxFunc();
    if (llvm::Value* const fast = is_fast ? approximate(operation) : nullptr) {
      primitive::replace(operation, fast);
    } else if (const std::optional<llvm::StringRef> name = needed_function(operation)) {
      if (llvm::Value* const result = ocml_builder(operation).translate(*name))
        operation.replaceAllUsesWith(result);
      operation.eraseFromParent();
    }
  }
}

void link_ocml(llvm::Module& module, const processor& gpu, llvm::StringRef path) {
  if (llvm::none_of(module, [](const auto& each) { return each.getName().starts_with("__ocml_"); }))
    return;
  llvm::SMDiagnostic failure;
  std::unique_ptr<llvm::Module> library =
      llvm::getLazyIRFileModule(path, failure, module.getContext());
  if (library == nullptr)
    llvm::report_fatal_error("'" + path + "' cannot be read (" + failure.getMessage() +
                                 "); name other device libraries with --rocm-device-lib-path",
                             /*gen_crash_diag=*/false);
  // They could ask for another version of code object.
  if (llvm::NamedMDNode* const flags = library->getModuleFlagsMetadata())
    flags->eraseFromParent();
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded);
  if (llvm::NamedMDNode* const language = module.getNamedMetadata("opencl.ocl.version"))
    language->eraseFromParent();
  define_controls(module, gpu);

  for (llvm::GlobalVariable& table : module.globals())
    if (!table.isDeclaration())
      table.setLinkage(llvm::GlobalValue::InternalLinkage);
  // A call would need a stack, and a callee that suits both sizes of wavefront.
  for (llvm::Function& function : module)
    if (!function.isDeclaration() &&
        function.getCallingConv() != llvm::CallingConv::AMDGPU_KERNEL) {
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
      function.removeFnAttr(llvm::Attribute::NoInline);
      function.addFnAttr(llvm::Attribute::AlwaysInline);
    }
}

} // namespace hcamp::compiler::amdgpu
