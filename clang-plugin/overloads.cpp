#include "overloads.h"

#include "declarations.h"

#include <clang/Sema/Sema.h>

namespace hcamp::compiler {
namespace {

bool is_amp_only(const clang::Decl& function) {
  return is_marked_amp(function) && !function.hasAttr<clang::CUDAHostAttr>();
}

class overload_walker {
public:
  explicit overload_walker(clang::Sema& sema) : sema_(sema) {}

  void visit(clang::FunctionDecl* function) {
    if (function == nullptr || !visited_.insert(function->getCanonicalDecl()).second)
      return;
    if (clang::FunctionDecl* const twin = amp_overload_of(*function)) {
      replaced.insert(function->getCanonicalDecl());
      sema_.MarkFunctionReferenced(twin->getLocation(), twin);
      sema_.PerformPendingInstantiations();
      return visit(twin);
    }
    const clang::FunctionDecl* definition = nullptr;
    visit(function->getBody(definition));
    if (const auto* const constructor =
            llvm::dyn_cast_or_null<clang::CXXConstructorDecl>(definition)) {
      for (const clang::CXXCtorInitializer* initialiser : constructor->inits())
        visit(initialiser->getInit());
      visit(constructor->getParent()->getDestructor());
    }
  }

  function_set replaced;

private:
  void visit(clang::Stmt* code) {
    if (code == nullptr)
      return;
    if (auto* const name = llvm::dyn_cast<clang::DeclRefExpr>(code))
      visit(llvm::dyn_cast<clang::FunctionDecl>(name->getDecl()));
    else if (auto* const member = llvm::dyn_cast<clang::MemberExpr>(code))
      visit(llvm::dyn_cast<clang::FunctionDecl>(member->getMemberDecl()));
    else if (auto* const construction = llvm::dyn_cast<clang::CXXConstructExpr>(code))
      visit(construction->getConstructor());
    else if (auto* const inherited = llvm::dyn_cast<clang::CXXInheritedCtorInitExpr>(code))
      visit(inherited->getConstructor());
    else if (auto* const argument = llvm::dyn_cast<clang::CXXDefaultArgExpr>(code))
      visit(argument->getExpr());
    else if (auto* const initialiser = llvm::dyn_cast<clang::CXXDefaultInitExpr>(code))
      visit(initialiser->getExpr());
    else if (auto* const list = llvm::dyn_cast<clang::InitListExpr>(code))
      visit(list->getArrayFiller());
    for (clang::Stmt* child : code->children())
      visit(child);
  }

  clang::FunctionDecl* amp_overload_of(clang::FunctionDecl& function) {
    if (function.hasAttr<clang::CUDADeviceAttr>())
      return nullptr;
    clang::FunctionTemplateDecl* const pattern = function.getPrimaryTemplate();
    clang::FunctionDecl& declared = pattern != nullptr ? *pattern->getTemplatedDecl() : function;
    for (clang::NamedDecl* found :
         function.getDeclContext()->getRedeclContext()->lookup(declared.getDeclName())) {
      clang::FunctionDecl* const other = found->getAsFunction();
      if (other == nullptr || !is_amp_only(*other) ||
          sema_.IsOverload(other, &declared, /*UseMemberUsingDeclRules=*/false,
                           /*ConsiderCudaAttrs=*/false))
        continue;
      return pattern == nullptr
                 ? other
                 : sema_.InstantiateFunctionDeclaration(other->getDescribedFunctionTemplate(),
                                                        function.getTemplateSpecializationArgs(),
                                                        function.getLocation());
    }
    return nullptr;
  }

  clang::Sema& sema_;
  function_set visited_;
};

} // namespace

void settle_special_members(clang::Sema& sema, clang::TagDecl& declaration) {
  auto* const record = llvm::dyn_cast<clang::CXXRecordDecl>(&declaration);
  if (record == nullptr || record->isDependentContext() || record->isInvalidDecl() ||
      llvm::none_of(record->methods(), [](const clang::CXXMethodDecl* method) {
        return is_amp_only(*method) && (llvm::isa<clang::CXXConstructorDecl>(method) ||
                                        method->getOverloadedOperator() == clang::OO_Equal);
      }))
    return;
  // Clang remembers the first answer to each of these questions, so ask them as the host.
  auto& language = const_cast<clang::LangOptions&>(sema.getLangOpts());
  const bool is_kernel_pass = language.CUDAIsDevice;
  language.CUDAIsDevice = false;
  const clang::Sema::ContextRAII outside_functions(sema, record);
  sema.LookupDefaultConstructor(record);
  for (const unsigned qualifiers : {0U, unsigned{clang::Qualifiers::Const}}) {
    sema.LookupCopyingConstructor(record, qualifiers);
    sema.LookupMovingConstructor(record, qualifiers);
    sema.LookupCopyingAssignment(record, qualifiers, /*RValueThis=*/false, /*ThisQuals=*/0);
    sema.LookupMovingAssignment(record, qualifiers, /*RValueThis=*/false, /*ThisQuals=*/0);
  }
  language.CUDAIsDevice = is_kernel_pass;
}

function_set substitute_amp_overloads(clang::Sema& sema, llvm::ArrayRef<launch_site> kernels) {
  overload_walker walker(sema);
  for (const launch_site& kernel : kernels)
    walker.visit(&kernel.entry());
  return std::move(walker.replaced);
}

} // namespace hcamp::compiler
