#include "frontend/ast/overloads.h"

#include "frontend/ast/declarations.h"
#include "frontend/ast/evaluated_code.h"

#include <clang/Sema/Sema.h>

namespace hcamp::compiler {

clang::FunctionDecl* amp_overload_of(clang::FunctionDecl& function, clang::Sema& sema) {
  if (function.hasAttr<clang::CUDADeviceAttr>())
    return nullptr;
  clang::FunctionTemplateDecl* const pattern = function.getPrimaryTemplate();
  clang::FunctionDecl& declared = pattern != nullptr ? *pattern->getTemplatedDecl() : function;
  for (clang::NamedDecl* found :
       function.getDeclContext()->getRedeclContext()->lookup(declared.getDeclName())) {
    clang::FunctionDecl* const other = found->getAsFunction();
    if (other == nullptr || !is_marked_amp(*other) || !is_amp_only(*other) ||
        sema.IsOverload(other, &declared, /*UseMemberUsingDeclRules=*/false,
                        /*ConsiderCudaAttrs=*/false))
      continue;
    return pattern == nullptr
               ? other
               : sema.InstantiateFunctionDeclaration(other->getDescribedFunctionTemplate(),
                                                     function.getTemplateSpecializationArgs(),
                                                     function.getLocation());
  }
  return nullptr;
}

function_set substitute_amp_overloads(clang::Sema& sema, llvm::ArrayRef<launch_site> kernels,
                                      llvm::ArrayRef<clang::FunctionDecl*> offers) {
  function_set replaced;
  function_set visited;
  std::vector<clang::FunctionDecl*> pending = offers;
  for (const launch_site& kernel : kernels)
    pending.push_back(&kernel.entry());
  while (!pending.empty()) {
    clang::FunctionDecl& function = *pending.back();
    pending.pop_back();
    if (!visited.insert(function.getCanonicalDecl()).second)
      continue;
    if (clang::FunctionDecl* const twin = amp_overload_of(function, sema)) {
      replaced.insert(function.getCanonicalDecl());
      sema.MarkFunctionReferenced(twin->getLocation(), twin);
      sema.PerformPendingInstantiations();
      pending.push_back(twin);
      continue;
    }
    for_each_callee(function, [&](clang::FunctionDecl& callee, const evaluated_node& /*call*/) {
      pending.push_back(&callee);
    });
  }
  return replaced;
}

} // namespace hcamp::compiler
