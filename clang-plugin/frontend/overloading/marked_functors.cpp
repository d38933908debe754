#include "frontend/overloading/marked_functors.h"

#include "frontend/ast/declarations.h"

#include <clang/AST/ASTContext.h>

namespace hcamp::compiler {

void answer_about_marks(clang::TagDecl& declaration) {
  auto* const question = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&declaration);
  if (question == nullptr || !has_annotation(*question, "hcamp.marks_of"))
    return;
  clang::ASTContext& context = question->getASTContext();
  const clang::CXXRecordDecl* const functor =
      question->getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl();
  if (functor != nullptr && functor->hasDefinition() &&
      llvm::any_of(functor->lookup(context.DeclarationNames.getCXXOperatorName(clang::OO_Call)),
                   [](const clang::NamedDecl* call) {
                     return call->getAsFunction() != nullptr &&
                            is_marked_amp(*call->getAsFunction());
                   }))
    question->addAttr(clang::FinalAttr::CreateImplicit(context));
}

} // namespace hcamp::compiler
