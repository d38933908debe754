#include "lowering/flatten.h"

#include "ir/llvm_passes.h"
#include "ir/primitives.h"
#include "lowering/division.h"
#include "lowering/math_functions.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler {
namespace {

void prepare_for_inlining(llvm::Module& module, llvm::ArrayRef<kernel_interface> kernels) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration())
      continue;
    const bool is_entry = llvm::any_of(kernels, [&](const kernel_interface& kernel) {
      return kernel.entry_symbol == function.getName();
    });
    function.setLinkage(is_entry ? llvm::GlobalValue::ExternalLinkage
                                 : llvm::GlobalValue::InternalLinkage);
    function.setAttributes(function.getAttributes().removeFnAttributes(module.getContext()));
    function.addFnAttr(llvm::Attribute::AlwaysInline);
    function.setDoesNotThrow();
    function.setConvergent();
    for (llvm::Instruction& instruction : llvm::instructions(function))
      if (auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction))
        call->removeFnAttr(llvm::Attribute::NoInline);
  }
  if (llvm::Function* const barrier = module.getFunction(primitive::barrier))
    barrier->setConvergent();
}

void bound_indices(llvm::Module& module, const kernel_interface& kernel) {
  const auto bound = [](llvm::CallInst& call, std::uint64_t end) {
    call.addRangeRetAttr(llvm::ConstantRange({32, 0}, {32, end}));
    if (end == 1)
      primitive::replace(call, llvm::ConstantInt::get(call.getType(), 0));
  };
  constexpr std::uint64_t longest = std::numeric_limits<std::int32_t>::max();
  for (llvm::CallInst* call : primitive::calls_of(module, primitive::tile))
    bound(*call, primitive::axis_of(*call) < kernel.rank ? longest : 1);
  for (llvm::CallInst* call : primitive::calls_of(module, primitive::thread)) {
    const unsigned axis = primitive::axis_of(*call);
    if (axis >= kernel.rank)
      bound(*call, 1);
    else if (kernel.has_fixed_tile())
      bound(*call, kernel.tile[axis]);
    else
      bound(*call, kernel.is_tiled() ? HCAMP_MAX_TILE_THREADS : longest);
  }
}

} // namespace

void keep_only(llvm::Module& module, llvm::ArrayRef<std::string> roots) {
  for (const char* list : {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"})
    if (llvm::GlobalVariable* const global = module.getNamedGlobal(list))
      global->eraseFromParent();
  for (llvm::GlobalObject& object : module.global_objects()) {
    if (object.isDeclaration())
      continue;
    object.setComdat(nullptr);
    object.setVisibility(llvm::GlobalValue::DefaultVisibility);
    if (!llvm::is_contained(roots, object.getName()))
      object.setLinkage(llvm::GlobalValue::InternalLinkage);
    else if (!object.hasWeakODRLinkage())
      object.setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
  run_passes(module, "globaldce");
}

std::vector<kernel_module>
flatten_kernels(llvm::Module& module, llvm::ArrayRef<kernel_interface> kernels, bool optimises) {
  prepare_for_inlining(module, kernels);
  if (optimises)
    run_passes(module, "function(lower-expect,lower-constant-intrinsics,sroa)");
  for (llvm::Function& function : module) {
    replace_zero_divisors(function);
    wrap_quotients_of_constants(function);
  }
  // Bottom up, so that the loops over an index's dimensions are unrolled once, not at each use.
  // Combining comes later: it would garble an index that a call passes packed into one integer.
  // So does any pass that reads a stored value back, since the store may be out of range.
  run_passes(module, optimises
                         ? "cgscc(inline,function(sroa,instsimplify,simplifycfg,"
                           "loop(loop-rotate,loop-unroll-full),sroa,simplifycfg)),globaldce,"
                           "function(lower-constant-intrinsics)"
                         : "always-inline,globaldce,function(sroa,lower-constant-intrinsics)");
  std::vector<kernel_module> flat;
  for (const kernel_interface& kernel : kernels) {
    flat.push_back(kernel_module::copy_of(*module.getFunction(kernel.entry_symbol)));
    flat.back().body->removeFnAttr(llvm::Attribute::AlwaysInline);
    bound_indices(*flat.back().module, kernel);
  }
  return flat;
}

void simplify(kernel_module& kernel, bool optimises) {
  run_passes(*kernel.module,
             optimises ? "function(sroa,scalarize-all,early-cse<memssa>,instcombine,simplifycfg,"
                         "loop-mssa(loop-rotate,licm),loop(loop-unroll-full),sroa,gvn<no-pre>,sccp,"
                         "instcombine,dse,adce,simplifycfg),globaldce"
                       : "function(sroa,scalarize-all,instsimplify,dce),globaldce");
  expand_fast_powers(*kernel.body);
  promote_half_math(*kernel.body);
}

} // namespace hcamp::compiler
