#include "frontend/linkage/offered_functions.h"

#include "frontend/ast/declarations.h"
#include "link/portable_code.h"

#include <clang/AST/ASTContext.h>
#include <clang/CodeGen/ModuleBuilder.h>

namespace hcamp::compiler::linking {
namespace {

bool is_offered(const clang::FunctionDecl& function) {
  if (!is_marked_amp(function) || !function.doesThisDeclarationHaveABody() ||
      function.isTemplated() || function.isInvalidDecl())
    return false;
  const clang::GVALinkage linkage = function.getASTContext().GetGVALinkageForFunction(&function);
  return linkage == clang::GVA_StrongExternal || linkage == clang::GVA_StrongODR;
}

/// A derived class calls another variant of a constructor or destructor than all other code does.
llvm::SmallVector<clang::GlobalDecl, 2> variants_of(const clang::FunctionDecl* function) {
  if (const auto* const constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(function))
    return {{constructor, clang::Ctor_Complete}, {constructor, clang::Ctor_Base}};
  if (const auto* const destructor = llvm::dyn_cast<clang::CXXDestructorDecl>(function))
    return {{destructor, clang::Dtor_Complete}, {destructor, clang::Dtor_Base}};
  return {function};
}

} // namespace

void offered_functions::collect(clang::Decl& declaration) {
  if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
    for (clang::Decl* inner : llvm::cast<clang::DeclContext>(declaration).decls())
      collect(*inner);
  } else if (auto* const function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
    if (is_offered(*function) && !contains(*function))
      functions_.push_back(function);
  }
}

bool offered_functions::contains(clang::FunctionDecl& function) const {
  return llvm::is_contained(functions_, &function);
}

void offered_functions::request(clang::CodeGenerator& generator) const {
  for (const clang::FunctionDecl* function : functions_)
    for (const clang::GlobalDecl variant : variants_of(function))
      generator.GetAddrOfGlobal(variant, /*isForDefinition=*/false);
}

std::vector<llvm::Function*> offered_functions::mark(clang::CodeGenerator& generator) const {
  std::vector<llvm::Function*> marked;
  for (const clang::FunctionDecl* function : functions_)
    for (const clang::GlobalDecl variant : variants_of(function)) {
      llvm::Function* const code =
          generator.GetModule()->getFunction(generator.GetMangledName(variant));
      if (code == nullptr || code->isDeclaration())
        continue;
      code->addFnAttr(attribute::offered);
      code->setLinkage(function->isTemplateInstantiation() || function->isWeak()
                           ? llvm::GlobalValue::WeakODRLinkage
                           : llvm::GlobalValue::ExternalLinkage);
      marked.push_back(code);
    }
  return marked;
}

bool may_be_offered_elsewhere(const clang::NamedDecl& declaration) {
  const clang::FunctionDecl* const function = declaration.getAsFunction();
  return function != nullptr && is_marked_amp(*function) && function->isExternallyVisible() &&
         !function->getMostRecentDecl()->isInlined();
}

} // namespace hcamp::compiler::linking
