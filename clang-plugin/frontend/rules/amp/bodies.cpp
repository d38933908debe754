/// \file
/// The rules for the variables, statements and expressions of restrict(amp) code (specification
/// 2.4.3).

#include "frontend/ast/declarations.h"
#include "frontend/ast/evaluated_code.h"
#include "frontend/rules/amp/function_check.h"

#include <clang/AST/StmtVisitor.h>

namespace hcamp::compiler {
namespace {

bool points_to_bool(const clang::Expr& value) {
  return value.getType()->isPointerType() && value.getType()->getPointeeType()->isBooleanType();
}

bool is_compile_time_constant(const clang::VarDecl& variable) {
  const clang::VarDecl* initialised = nullptr;
  const clang::Expr* const value = variable.getAnyInitializer(initialised);
  return variable.getType().isConstant(variable.getASTContext()) && value != nullptr &&
         !value->isValueDependent() && initialised->evaluateValue() != nullptr;
}

/// Each Visit function looks at one node; for_each_node supplies its children afterwards.
class body_checker : public clang::ConstStmtVisitor<body_checker> {
public:
  explicit body_checker(const function_check& check) : check_(check) {}

  void check(const evaluated_node& node) {
    if (is_library(node.code.getBeginLoc(), check_.context().getSourceManager()) &&
        node.is_default_argument)
      return;
    place_ = node.place;
    Visit(&node.code);
  }

  void VisitDeclStmt(const clang::DeclStmt* statement) {
    for (const clang::Decl* declaration : statement->decls())
      if (const auto* const variable = llvm::dyn_cast<clang::VarDecl>(declaration);
          variable != nullptr && !variable->isInvalidDecl() &&
          (!variable->isImplicit() || has_annotation(*variable, annotation::tile_static)))
        check_variable(*variable);
  }

  void VisitDeclRefExpr(const clang::DeclRefExpr* name) {
    check_use(*name, *name->getDecl(), name->isNonOdrUse());
  }
  void VisitMemberExpr(const clang::MemberExpr* member) {
    check_use(*member, *member->getMemberDecl(), member->isNonOdrUse());
  }

  void VisitCallExpr(const clang::CallExpr* call) {
    // The library's functions of output take a format.
    if (call->getDirectCallee() != nullptr && is_library(*call->getDirectCallee()))
      for (const clang::Expr* argument : call->arguments())
        if (llvm::isa<clang::StringLiteral>(argument->IgnoreParenImpCasts()))
          allowed_.insert(argument->IgnoreParenImpCasts());
  }

  void VisitStringLiteral(const clang::StringLiteral* text) {
    if (!allowed_.contains(text))
      refuse(rule::string_literal);
  }
  void VisitFloatingLiteral(const clang::FloatingLiteral* number) {
    if (number->getValue().isInfinity())
      refuse(rule::literal_range, quoted_name(number->getType(), check_.context()));
  }

  void VisitCastExpr(const clang::CastExpr* cast) {
    const clang::Expr* const operand = cast->getSubExpr();
    const auto* const number = llvm::dyn_cast<clang::IntegerLiteral>(operand->IgnoreParens());
    const auto mixes = [](clang::QualType one, clang::QualType other) {
      return one->isPointerType() && other->isIntegerType();
    };
    if (cast->getCastKind() == clang::CK_LValueToRValue)
      allow_reading(*operand);
    else if (llvm::is_contained({clang::CK_IntegralToPointer, clang::CK_PointerToIntegral,
                                 clang::CK_LValueBitCast},
                                cast->getCastKind()) &&
             (mixes(cast->getType(), operand->getType()) ||
              mixes(operand->getType(), cast->getType())))
      refuse(rule::pointer_cast);
    else if (cast->getCastKind() == clang::CK_IntegralCast && number != nullptr &&
             number->getValue().getActiveBits() >
                 std::max(32U, check_.context().getIntWidth(cast->getType())))
      refuse(rule::literal_range, quoted_name(cast->getType(), check_.context()));
  }
  void VisitExplicitCastExpr(const clang::ExplicitCastExpr* cast) {
    check_.check_type(cast->getTypeAsWritten(), type_use::variable, place_, "the cast",
                      cast->getTypeInfoAsWritten());
    VisitCastExpr(cast);
  }
  void VisitCXXTemporaryObjectExpr(const clang::CXXTemporaryObjectExpr* value) {
    check_temporary(*value);
  }
  void VisitCXXScalarValueInitExpr(const clang::CXXScalarValueInitExpr* value) {
    check_temporary(*value);
  }

  void VisitBinaryOperator(const clang::BinaryOperator* operation) {
    if ((operation->isAdditiveOp() || operation->isCompoundAssignmentOp()) &&
        (points_to_bool(*operation->getLHS()) || points_to_bool(*operation->getRHS())))
      refuse(rule::bool_pointer_arithmetic);
  }
  void VisitUnaryOperator(const clang::UnaryOperator* operation) {
    if (operation->isIncrementDecrementOp() && points_to_bool(*operation))
      refuse(rule::bool_pointer_arithmetic);
  }
  void VisitArraySubscriptExpr(const clang::ArraySubscriptExpr* element) {
    // An array of bool has been refused where it is declared.
    const clang::Expr* const position = element->getIdx();
    if (points_to_bool(*element->getBase()->IgnoreParenImpCasts()) &&
        !position->isValueDependent() &&
        position->isNullPointerConstant(check_.context(), clang::Expr::NPC_NeverValueDependent) ==
            clang::Expr::NPCK_NotNull)
      refuse(rule::bool_pointer_arithmetic);
  }

  void VisitCXXNewExpr(const clang::CXXNewExpr* creation) {
    check_allocator(creation->getOperatorNew(), "'new'");
  }
  void VisitCXXDeleteExpr(const clang::CXXDeleteExpr* deletion) {
    check_allocator(deletion->getOperatorDelete(), "'delete'");
  }
  void VisitCXXDynamicCastExpr(const clang::CXXDynamicCastExpr* /*cast*/) {
    refuse(rule::run_time_type, "'dynamic_cast'");
  }
  void VisitCXXTypeidExpr(const clang::CXXTypeidExpr* /*query*/) {
    refuse(rule::run_time_type, "'typeid'");
  }
  void VisitLabelStmt(const clang::LabelStmt* label) {
    if (!label->getDecl()->isUsed())
      refuse(rule::goto_statement);
  }
  void VisitGotoStmt(const clang::GotoStmt* /*jump*/) { refuse(rule::goto_statement); }
  void VisitAddrLabelExpr(const clang::AddrLabelExpr* /*label*/) { refuse(rule::goto_statement); }
  void VisitAsmStmt(const clang::AsmStmt* /*code*/) { refuse(rule::assembly); }
  void VisitCXXThrowExpr(const clang::CXXThrowExpr* /*code*/) {
    refuse(rule::exception, "'throw'");
  }
  void VisitCXXTryStmt(const clang::CXXTryStmt* /*code*/) { refuse(rule::exception, "'try'"); }

private:
  void refuse(rule broken, std::string subject = {}) const {
    check_.refuse({broken, place_, std::move(subject)});
  }

  void check_variable(const clang::VarDecl& variable) const {
    const std::string name = quoted_name(variable);
    if (!variable.hasLocalStorage() && !is_compile_time_constant(variable))
      return check_.refuse({rule::static_variable, variable.getLocation(), name});
    // A tile_static reference has a message of its own, in both dialects.
    const bool is_shared =
        has_annotation(variable, annotation::tile_static) && !variable.getType()->isReferenceType();
    check_.check_type(variable.getType(), is_shared ? type_use::tile_static : type_use::variable,
                      variable.getLocation(), "the variable " + name, variable.getTypeSourceInfo());
  }

  void check_temporary(const clang::Expr& value) const {
    check_.check_type(value.getType(), type_use::variable, place_, "the temporary");
  }

  /// Notes the names that `operand` may stand for, since only their value is wanted.
  void allow_reading(const clang::Expr& operand) {
    const clang::Expr* const bare = operand.IgnoreParenNoopCasts(check_.context());
    if (const auto* const choice = llvm::dyn_cast<clang::ConditionalOperator>(bare)) {
      allow_reading(*choice->getTrueExpr());
      allow_reading(*choice->getFalseExpr());
    }
    allowed_.insert(bare);
  }

  void check_use(const clang::Expr& use, const clang::ValueDecl& named, bool needs_no_address) {
    const auto* const variable = llvm::dyn_cast<clang::VarDecl>(&named);
    if (variable == nullptr || variable->hasLocalStorage() || needs_no_address ||
        is_stateless(*variable))
      return;
    const bool is_constant = is_compile_time_constant(*variable);
    const bool is_own = variable->getParentFunctionOrMethod() == &check_.function;
    if (is_constant ? !allowed_.contains(&use) && !is_library(*variable) && !variable->isConstexpr()
                    : !is_own)
      check_.refuse({.broken = is_constant ? rule::constant_address : rule::global_variable,
                     .place = place_,
                     .subject = quoted_name(*variable),
                     .cure_place = is_library(*variable) ? place_ : variable->getLocation()});
  }

  void check_allocator(const clang::FunctionDecl* allocator, const char* keyword) const {
    if (allocator != nullptr && !allocator->isReservedGlobalPlacementOperator() &&
        (allocator->isImplicit() || !is_marked_amp(*allocator)))
      refuse(rule::allocation, keyword);
  }

  const function_check& check_;
  clang::SourceLocation place_;
  llvm::SmallPtrSet<const clang::Expr*, 32> allowed_;
};

} // namespace

void check_body(const function_check& check) {
  body_checker checker(check);
  for_each_node(check.function, [&](const evaluated_node& node) { checker.check(node); });
}

} // namespace hcamp::compiler
