#include "frontend/msvc/pointer_casts.h"

#include "frontend/ast/evaluated_code.h"
#include "frontend/ast/survey.h"
#include "frontend/messages/diagnostics.h"
#include "frontend/msvc/linux_code.h"

#include <llvm/ADT/SetVector.h>

namespace hcamp::compiler::msvc {
namespace {

bool is_written_as_long(clang::TypeLoc written, const clang::SourceManager& sources) {
  if (const auto alias = written.getUnqualifiedLoc().getAsAdjusted<clang::TypedefTypeLoc>()) {
    const clang::TypedefNameDecl& name = *alias.getTypedefNameDecl();
    return llvm::is_contained({"DWORD", "LONG", "ULONG"}, name.getName()) ||
           is_written_as_long(name.getTypeSourceInfo()->getTypeLoc(), sources);
  }
  return llvm::any_of(
      std::array{written.getBeginLoc(), written.getEndLoc()}, [&](clang::SourceLocation word) {
        return word.isValid() && std::strncmp(sources.getCharacterData(word), "long", 4) == 0;
      });
}

class cast_check {
public:
  explicit cast_check(clang::ASTContext& context) : context_(context) {}

  void check(const clang::FunctionDecl& function) {
    llvm::SetVector<const clang::Expr*> casts;
    llvm::DenseSet<const clang::Expr*> harmless;
    bool makes_pointer = false;
    for_each_node(function, [&](const evaluated_node& node) {
      if (const auto* const operation = llvm::dyn_cast<clang::BinaryOperator>(&node.code);
          operation != nullptr && needs_only_low_bits(*operation)) {
        harmless.insert(operation->getLHS()->IgnoreParenImpCasts());
        harmless.insert(operation->getRHS()->IgnoreParenImpCasts());
      }
      const auto* const cast = llvm::dyn_cast<clang::CastExpr>(&node.code);
      makes_pointer |= cast != nullptr && cast->getCastKind() == clang::CK_IntegralToPointer;
      if (cast != nullptr && cuts_pointer(*cast) && !harmless.contains(cast))
        casts.insert(cast);
    });
    for (const clang::Expr* cast : casts)
      if (makes_pointer || !unpacks_argument(*llvm::cast<clang::CastExpr>(cast)))
        refuse(*llvm::cast<clang::ExplicitCastExpr>(cast));
  }

private:
  bool cuts_pointer(const clang::Expr& value) const {
    const auto* const cast = llvm::dyn_cast<clang::ExplicitCastExpr>(value.IgnoreParenImpCasts());
    return cast == &value && cast->getCastKind() == clang::CK_PointerToIntegral &&
           context_.getTypeSize(cast->getType()) == 32 &&
           is_written_as_long(cast->getTypeInfoAsWritten()->getTypeLoc(),
                              context_.getSourceManager());
  }

  /// A test of alignment, or the distance of two addresses.
  bool needs_only_low_bits(const clang::BinaryOperator& operation) const {
    const clang::Expr& right = *operation.getRHS()->IgnoreParenImpCasts();
    if (operation.getOpcode() == clang::BO_And) {
      const auto mask =
          right.isValueDependent() ? std::nullopt : right.getIntegerConstantExpr(context_);
      return mask && mask->getActiveBits() < 32;
    }
    return operation.getOpcode() == clang::BO_Rem ||
           (operation.getOpcode() == clang::BO_Sub && cuts_pointer(right) &&
            cuts_pointer(*operation.getLHS()->IgnoreParenImpCasts()));
  }

  /// A callback gets its number as a `void*`.
  static bool unpacks_argument(const clang::CastExpr& cast) {
    const auto* const name =
        llvm::dyn_cast<clang::DeclRefExpr>(cast.getSubExpr()->IgnoreParenImpCasts());
    return name != nullptr && llvm::isa<clang::ParmVarDecl>(name->getDecl()) &&
           name->getType()->isVoidPointerType();
  }

  void refuse(const clang::ExplicitCastExpr& cast) const {
    const clang::SourceRange type = cast.getTypeInfoAsWritten()->getTypeLoc().getSourceRange();
    const char* const wide = cast.getType()->isSignedIntegerType() ? "intptr_t" : "uintptr_t";
    report_error(context_.getDiagnostics(), type.getBegin(),
                 "this cast loses half of the address, since 'long' has 32 bits with "
                 "--msvc-compat; use '%0' here and wherever the value is kept")
        << wide << clang::FixItHint::CreateReplacement(type, wide);
  }

  clang::ASTContext& context_;
};

} // namespace

void check_pointer_casts(clang::ASTContext& context) {
  for (const clang::FunctionDecl* function : survey(context).functions)
    if (function->doesThisDeclarationHaveABody() &&
        !is_in_linux_library(function->getLocation(), context.getSourceManager()))
      cast_check(context).check(*function);
}

} // namespace hcamp::compiler::msvc
