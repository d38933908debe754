#include "targets/amdgpu/ocml.h"

#include "lowering/math_library.h"

#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace hcamp::compiler::amdgpu {
namespace {

llvm::Value* translate_for_ocml(library_call& builder) {
  const llvm::StringRef name = builder.function.name;
  llvm::Type* const real = builder.arguments.front()->getType();
  const auto call = [&](llvm::StringRef function, llvm::Type* result) {
    return builder.call("__ocml_" + function + "_f" + llvm::Twine(real->getScalarSizeInBits()),
                        result);
  };
  // The library stores second results to private memory only.
  const auto call_with_output = [&](llvm::Type* output, llvm::Value* target) {
    llvm::Value* const local = builder.add_output(output);
    llvm::Value* const first = call(name, real);
    builder.CreateStore(builder.CreateLoad(output, local), target);
    return first;
  };
  if (name.ends_with("lround") || name.ends_with("lrint"))
    return builder.CreateFPToSI(call(name.ends_with("round") ? "round" : "rint", real),
                                builder.operation.getType());
  if (name == "sincos") {
    llvm::Value* const cosine = builder.arguments.pop_back_val();
    llvm::Value* const sine = builder.arguments.pop_back_val();
    builder.CreateStore(call_with_output(real, cosine), sine);
    return nullptr;
  }
  if (builder.arguments.back()->getType()->isPointerTy())
    return call_with_output(name == "modf" ? real : builder.getInt32Ty(),
                            builder.arguments.pop_back_val());
  return call(name == "powi" ? "pown" : name, builder.operation.getType());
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
  namespace id = llvm::Intrinsic;
  // The back end turns sin and cos into the hardware's, with the reduction that a processor needs.
  constexpr approximate_instructions hardware = {id::amdgcn_sqrt, id::amdgcn_rsq,  id::sin,
                                                 id::cos,         id::amdgcn_exp2, id::amdgcn_log};
  call_math_library(body, hardware, id::frexp, translate_for_ocml);
}

void link_ocml(llvm::Module& module, const processor& gpu, llvm::StringRef path) {
  if (llvm::none_of(module, [](const auto& each) { return each.getName().starts_with("__ocml_"); }))
    return;
  if (llvm::Error failure = link_math_library(module, path))
    llvm::report_fatal_error(llvm::Twine(llvm::toString(std::move(failure))) +
                                 "; name other device libraries with --rocm-device-lib-path",
                             /*gen_crash_diag=*/false);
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
