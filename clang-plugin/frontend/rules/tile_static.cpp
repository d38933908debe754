#include "frontend/rules/tile_static.h"

#include "frontend/ast/declarations.h"
#include "frontend/messages/diagnostics.h"

namespace hcamp::compiler {
namespace {

class tile_static_checker {
public:
  tile_static_checker(const options& settings, clang::DiagnosticsEngine& diagnostics)
      : settings_(settings), diagnostics_(diagnostics) {}

  void check(const clang::LambdaExpr& lambda) {
    for (const clang::LambdaCapture& capture : lambda.captures())
      if (capture.getCaptureKind() == clang::LCK_ByCopy &&
          has_annotation(*capture.getCapturedVar(), annotation::tile_static))
        refuse(capture.getLocation(), *capture.getCapturedVar(),
               "lambda copies the tile_static variable %0, so the tile would not share it; pass it "
               "as an argument, by reference");
  }

  void check(clang::Decl& declaration) {
    if (declaration.isInvalidDecl())
      return;
    auto* const variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
    const auto refuse_it = [&](llvm::StringRef message) {
      refuse(declaration.getLocation(), declaration, message);
    };
    if (variable == nullptr || !variable->isLocalVarDecl() || !variable->hasLocalStorage())
      return refuse_it("%0 cannot be tile_static, which applies only to a local variable that is "
                       "not also static");
    const auto& function = *llvm::cast<clang::Decl>(variable->getParentFunctionOrMethod());
    if (is_marked_cpu_only(function) || (settings_.is_amp && !is_amp_function(function)))
      return refuse_it("the tile_static variable %0 belongs in a restrict(amp) function");
    const clang::QualType type = variable->getType();
    if (type->isReferenceType() || type->isVariablyModifiedType())
      return refuse_it("the tile_static variable %0 cannot be a reference or have a run-time size; "
                       "declare the data itself, with a constant size");
    if (has_written_initialiser(*variable))
      return refuse_it("the tile_static variable %0 cannot have an initialiser; assign to it, and "
                       "wait at a barrier");
    if (!variable->getDeclContext()->isDependentContext()) {
      variable->setInit(nullptr);
      variable->setNRVOVariable(false);
      // Clang ignores `no_destroy` on a local, but emits no destructor that it has evaluated.
      variable->ensureEvaluatedStmt()->HasConstantDestruction = true;
    }
  }

private:
  static bool has_written_initialiser(const clang::VarDecl& variable) {
    if (!variable.hasInit() || variable.getInit()->containsErrors())
      return false;
    const auto* const call =
        llvm::dyn_cast<clang::CXXConstructExpr>(variable.getInit()->IgnoreImplicit());
    return call == nullptr || call->getParenOrBraceRange().isValid() ||
           variable.getInitStyle() != clang::VarDecl::CallInit;
  }

  /// A template and its instances are at fault in the same place.
  void refuse(clang::SourceLocation place, const clang::Decl& subject, llvm::StringRef message) {
    const auto* const named = llvm::dyn_cast<clang::NamedDecl>(&subject);
    if (refused_.insert(place).second)
      report_error(diagnostics_, place, message)
          << (named != nullptr ? quoted_name(*named) : "this");
  }

  const options& settings_;
  clang::DiagnosticsEngine& diagnostics_;
  llvm::DenseSet<clang::SourceLocation> refused_;
};

} // namespace

void check_tile_static_variables(const survey& code, const options& settings) {
  tile_static_checker checker(settings, code.context.getDiagnostics());
  for (clang::Decl* declaration : code.tile_static_declarations)
    checker.check(*declaration);
  for (const clang::LambdaExpr* lambda : code.lambdas)
    checker.check(*lambda);
}

} // namespace hcamp::compiler
