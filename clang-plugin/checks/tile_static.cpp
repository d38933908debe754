#include "checks/tile_static.h"

#include "declarations.h"
#include "diagnostics.h"

#include <clang/AST/RecursiveASTVisitor.h>
#include <clang/Basic/SourceManager.h>

namespace hcamp::compiler {
namespace {

class tile_static_checker : public clang::RecursiveASTVisitor<tile_static_checker> {
public:
  tile_static_checker(clang::ASTContext& context, const options& settings)
      : context_(context), settings_(settings) {}

  static bool shouldVisitTemplateInstantiations() { return true; }
  static bool shouldWalkTypesOfTypeLocs() { return false; }

  bool TraverseDecl(clang::Decl* declaration) {
    // Most of a file is the standard library.
    const auto* const scope = llvm::dyn_cast_or_null<clang::NamespaceDecl>(declaration);
    return (scope != nullptr && scope->isStdNamespace()) ||
           RecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitDecl(clang::Decl* declaration) {
    if (has_annotation(*declaration, annotation::tile_static))
      check(*declaration);
    return true;
  }

  bool VisitLambdaExpr(clang::LambdaExpr* lambda) {
    for (const clang::LambdaCapture& capture : lambda->captures())
      if (capture.getCaptureKind() == clang::LCK_ByCopy &&
          has_annotation(*capture.getCapturedVar(), annotation::tile_static))
        refuse(capture.getLocation(), "lambda copies a tile_static variable, so the tile would "
                                      "not share it; capture it by reference");
    // The instances of a generic lambda are not reached otherwise.
    if (const clang::FunctionTemplateDecl* const generic = lambda->getDependentCallOperator())
      for (clang::FunctionDecl* instance : generic->specializations())
        TraverseStmt(instance->getBody());
    return true;
  }

private:
  void check(clang::Decl& declaration) {
    auto* const variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
    const clang::SourceLocation place = declaration.getLocation();
    if (variable == nullptr || !variable->isLocalVarDecl() || !variable->hasLocalStorage())
      return refuse(place, "tile_static applies only to a local variable that is not also static");
    const auto& function = *llvm::cast<clang::Decl>(variable->getParentFunctionOrMethod());
    if (is_marked_cpu_only(function) || (settings_.is_amp && !is_amp_function(function)))
      return refuse(place, "a tile_static variable belongs in a restrict(amp) function");
    if (variable->getType()->isReferenceType() || variable->getType()->isVariablyModifiedType())
      return refuse(place, "a tile_static variable cannot be a reference or have a run-time size");
    if (has_written_initialiser(*variable))
      return refuse(place, "a tile_static variable cannot have an initialiser; assign to it, and "
                           "wait at a barrier");
    if (!variable->getDeclContext()->isDependentContext()) {
      variable->setInit(nullptr);
      variable->setNRVOVariable(false);
      // Clang ignores `no_destroy` on a local, but emits no destructor that it has evaluated.
      variable->ensureEvaluatedStmt()->HasConstantDestruction = true;
    }
  }

  static bool has_written_initialiser(const clang::VarDecl& variable) {
    if (!variable.hasInit())
      return false;
    const auto* const call =
        llvm::dyn_cast<clang::CXXConstructExpr>(variable.getInit()->IgnoreImplicit());
    return call == nullptr || call->getParenOrBraceRange().isValid() ||
           variable.getInitStyle() != clang::VarDecl::CallInit;
  }

  /// A template and its instances are at fault in the same place.
  void refuse(clang::SourceLocation place, llvm::StringRef message) {
    if (refused_.insert(place).second)
      report_error(context_.getDiagnostics(), place, message);
  }

  clang::ASTContext& context_;
  const options& settings_;
  llvm::DenseSet<clang::SourceLocation> refused_;
};

} // namespace

void check_tile_static_variables(clang::ASTContext& context, const options& settings) {
  tile_static_checker(context, settings).TraverseAST(context);
}

} // namespace hcamp::compiler
