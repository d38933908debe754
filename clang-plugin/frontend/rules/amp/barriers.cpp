/// \file
/// Finds a barrier under an `if` whose condition is made of constants and the thread's position,
/// and differs within the first two tiles. A guard at the edge of the data is not of that kind.

#include "frontend/ast/declarations.h"
#include "frontend/ast/evaluated_code.h"
#include "frontend/rules/amp/function_check.h"

namespace hcamp::compiler {
namespace {

bool is_library_class(const clang::CXXRecordDecl* record, llvm::StringRef name) {
  return record != nullptr && record->getName() == name && is_library(*record);
}

bool waits_at_barrier(const clang::Stmt& code) {
  const auto* const call = llvm::dyn_cast<clang::CXXMemberCallExpr>(&code);
  const clang::CXXMethodDecl* const method = call != nullptr ? call->getMethodDecl() : nullptr;
  return method != nullptr && is_library_class(method->getParent(), "tile_barrier") &&
         method->getNameAsString().starts_with("wait");
}

/// Works out an integer expression for one thread, where it can.
class thread_evaluator {
public:
  using number = std::optional<std::int64_t>;

  explicit thread_evaluator(const clang::FunctionDecl& function)
      : context_(function.getASTContext()) {
    llvm::SmallPtrSet<const clang::Stmt*, 32> reads;
    for_each_node(function, [&](const evaluated_node& node) {
      if (const auto* const cast = llvm::dyn_cast<clang::ImplicitCastExpr>(&node.code);
          cast != nullptr && cast->getCastKind() == clang::CK_LValueToRValue)
        reads.insert(cast->getSubExpr()->IgnoreParens());
      else if (const auto* const name = llvm::dyn_cast<clang::DeclRefExpr>(&node.code);
               name != nullptr && !reads.contains(name))
        may_change_.insert(name->getDecl());
    });
  }

  bool differs_within(const clang::Expr& condition, int tile) {
    tile_ = tile;
    number first;
    for (thread_ = 0; thread_ < most_threads; ++thread_) {
      budget_ = most_steps;
      const number value = evaluate(condition);
      if (!value)
        return false;
      if (first && (*first != 0) != (*value != 0))
        return true;
      first = value;
    }
    return false;
  }

private:
  static constexpr int most_threads = 1024;
  static constexpr int most_steps = 200;

  /// Gives up on negative and large values, so that the types' widths and signs do not matter.
  number evaluate(const clang::Expr& written) {
    if (--budget_ < 0 || written.containsErrors() || written.isValueDependent() ||
        !written.getType()->isIntegralOrEnumerationType())
      return std::nullopt;
    const number value = evaluate_node(*written.IgnoreParens());
    if (!value || *value < 0 || *value > INT_MAX)
      return std::nullopt;
    return written.getType()->isBooleanType() ? std::min<std::int64_t>(*value, 1) : value;
  }

  number evaluate_node(const clang::Expr& code) {
    if (const auto* const cast = llvm::dyn_cast<clang::CastExpr>(&code))
      return evaluate(*cast->getSubExpr());
    if (const auto* const operation = llvm::dyn_cast<clang::BinaryOperator>(&code)) {
      const number left = evaluate(*operation->getLHS());
      const number right = evaluate(*operation->getRHS());
      return left && right ? apply(operation->getOpcode(), *left, *right) : std::nullopt;
    }
    if (const auto* const operation = llvm::dyn_cast<clang::UnaryOperator>(&code);
        operation != nullptr && operation->getOpcode() == clang::UO_LNot) {
      const number operand = evaluate(*operation->getSubExpr());
      return operand ? number(*operand == 0) : std::nullopt;
    }
    if (const auto* const call = llvm::dyn_cast<clang::CXXOperatorCallExpr>(&code))
      return call->getOperator() == clang::OO_Subscript ? coordinate(*call) : std::nullopt;
    if (const auto* const name = llvm::dyn_cast<clang::DeclRefExpr>(&code))
      if (const auto* const local = llvm::dyn_cast<clang::VarDecl>(name->getDecl());
          local != nullptr && local->isLocalVarDecl() && local->hasInit() &&
          !local->getType()->isReferenceType() && !name->refersToEnclosingVariableOrCapture() &&
          !may_change_.contains(local))
        return evaluate(*local->getInit());
    clang::Expr::EvalResult constant;
    return code.EvaluateAsInt(constant, context_) ? constant.Val.getInt().tryExtValue()
                                                  : std::nullopt;
  }

  static number apply(clang::BinaryOperatorKind operation, std::int64_t left, std::int64_t right) {
    // clang-format off
    switch (operation) {
    case clang::BO_Add:  return left + right;
    case clang::BO_Sub:  return left - right;
    case clang::BO_Mul:  return left * right;
    case clang::BO_Div:  return right != 0 ? number(left / right) : std::nullopt;
    case clang::BO_Rem:  return right != 0 ? number(left % right) : std::nullopt;
    case clang::BO_And:  return left & right;
    case clang::BO_LAnd: return left != 0 && right != 0;
    case clang::BO_LOr:  return left != 0 || right != 0;
    case clang::BO_EQ:   return left == right;
    case clang::BO_NE:   return left != right;
    case clang::BO_LT:   return left < right;
    case clang::BO_LE:   return left <= right;
    case clang::BO_GT:   return left > right;
    case clang::BO_GE:   return left >= right;
    default:             return std::nullopt;
    }
    // clang-format on
  }

  /// `t.local[d]` or `t.global[d]`.
  number coordinate(const clang::CXXOperatorCallExpr& call) {
    const auto* const member =
        llvm::dyn_cast<clang::MemberExpr>(call.getArg(0)->IgnoreParenImpCasts());
    if (member == nullptr)
      return std::nullopt;
    const auto* const position = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(
        member->getBase()->IgnoreParenImpCasts()->getType()->getAsCXXRecordDecl());
    const std::string field = member->getMemberDecl()->getNameAsString();
    const number dimension = evaluate(*call.getArg(1));
    if (!is_library_class(position, "tiled_index") || (field != "local" && field != "global") ||
        !dimension || *dimension >= position->getTemplateArgs().size())
      return std::nullopt;
    const auto length = [&](std::int64_t of) {
      return std::max<std::int64_t>(1,
                                    position->getTemplateArgs()[of].getAsIntegral().getExtValue());
    };
    std::int64_t rest = thread_;
    for (std::int64_t earlier = 0; earlier < *dimension; ++earlier)
      rest /= length(earlier);
    return rest % length(*dimension) + (field == "global" ? tile_ * length(*dimension) : 0);
  }

  const clang::ASTContext& context_;
  llvm::SmallPtrSet<const clang::ValueDecl*, 16> may_change_;
  int tile_ = 0;
  int thread_ = 0;
  int budget_ = 0;
};

} // namespace

void check_barriers(const function_check& check) {
  for_each_node(check.function, [&](const evaluated_node& node) {
    auto* const branch = llvm::dyn_cast<clang::IfStmt>(&node.code);
    if (branch == nullptr || branch->getCond() == nullptr)
      return;
    clang::SourceLocation barrier;
    for_each_node(branch, [&](const evaluated_node& inner) {
      if (barrier.isInvalid() && waits_at_barrier(inner.code))
        barrier = inner.place;
    });
    if (barrier.isInvalid())
      return;
    thread_evaluator evaluator(check.function);
    if (evaluator.differs_within(*branch->getCond(), 0) &&
        evaluator.differs_within(*branch->getCond(), 1))
      check.refuse({.broken = rule::divergent_barrier,
                    .place = barrier,
                    .cure_place = branch->getCond()->getExprLoc()});
  });
}

} // namespace hcamp::compiler
