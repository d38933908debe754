#include "frontend/ast/survey.h"

#include "frontend/ast/declarations.h"

#include <clang/AST/RecursiveASTVisitor.h>

namespace hcamp::compiler {
namespace {

class surveyor : public clang::RecursiveASTVisitor<surveyor> {
public:
  explicit surveyor(survey& found) : found_(found) {}

  static bool shouldVisitTemplateInstantiations() { return true; }
  static bool shouldWalkTypesOfTypeLocs() { return false; }

  bool TraverseDecl(clang::Decl* declaration) {
    if (declaration == nullptr)
      return true;
    if (has_annotation(*declaration, annotation::tile_static))
      found_.tile_static_declarations.push_back(declaration);
    // Most of a file is the standard library.
    const auto* const scope = llvm::dyn_cast<clang::NamespaceDecl>(declaration);
    return (scope != nullptr && scope->isStdNamespace()) ||
           RecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitDecl(clang::Decl* declaration) {
    if (auto* const function = llvm::dyn_cast<clang::FunctionDecl>(declaration))
      found_.functions.push_back(function);
    else if (auto* const record = llvm::dyn_cast<clang::CXXRecordDecl>(declaration);
             record != nullptr && record->isCompleteDefinition())
      found_.classes.push_back(record);
    return true;
  }

  bool VisitLambdaExpr(clang::LambdaExpr* lambda) {
    found_.lambdas.push_back(lambda);
    found_.functions.push_back(lambda->getCallOperator());
    // The instances of a generic lambda are not reached otherwise.
    if (const clang::FunctionTemplateDecl* const generic = lambda->getDependentCallOperator())
      for (clang::FunctionDecl* instance : generic->specializations()) {
        found_.functions.push_back(instance);
        TraverseStmt(instance->getBody());
      }
    return true;
  }

private:
  survey& found_;
};

} // namespace

survey::survey(clang::ASTContext& context) : context(context) {
  surveyor(*this).TraverseAST(context);
}

} // namespace hcamp::compiler
