#include "frontend/ast/evaluated_code.h"

#include <clang/AST/ExprCXX.h>

namespace hcamp::compiler {
namespace {

class node_walker {
public:
  explicit node_walker(llvm::function_ref<void(const evaluated_node&)> visit) : visit_(visit) {}

  /// Iterative, since generated code nests expressions thousands deep.
  void walk(clang::Stmt* root) {
    pending_.emplace_back(root, clang::SourceLocation());
    while (!pending_.empty()) {
      const auto [code, call] = pending_.pop_back_val();
      if (code == nullptr ||
          llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr>(code))
        continue;
      const auto* const value = llvm::dyn_cast<clang::Expr>(code);
      const clang::SourceLocation own = value != nullptr && value->getExprLoc().isValid()
                                            ? value->getExprLoc()
                                            : code->getBeginLoc();
      visit_({*code, call.isValid() ? call : own, call.isValid()});
      const bool starts_default = call.isInvalid() && llvm::isa<clang::CXXDefaultArgExpr>(code);
      const llvm::SmallVector<clang::Stmt*> parts = parts_of(*code);
      for (clang::Stmt* part : llvm::reverse(parts))
        pending_.emplace_back(part, starts_default ? own : call);
    }
  }

private:
  llvm::SmallVector<clang::Stmt*> parts_of(clang::Stmt& code) {
    if (auto* const lambda = llvm::dyn_cast<clang::LambdaExpr>(&code))
      return llvm::to_vector_of<clang::Stmt*>(lambda->capture_inits());
    if (auto* const property = llvm::dyn_cast<clang::PseudoObjectExpr>(&code))
      return llvm::to_vector_of<clang::Stmt*>(property->semantics());
    if (auto* const shared = llvm::dyn_cast<clang::OpaqueValueExpr>(&code))
      return {seen_.insert(shared).second ? shared->getSourceExpr() : nullptr};
    if (auto* const argument = llvm::dyn_cast<clang::CXXDefaultArgExpr>(&code))
      return {argument->getExpr()};
    if (auto* const initialiser = llvm::dyn_cast<clang::CXXDefaultInitExpr>(&code))
      return {initialiser->getExpr()};
    llvm::SmallVector<clang::Stmt*> parts(code.children());
    if (auto* const list = llvm::dyn_cast<clang::InitListExpr>(&code))
      parts.push_back(list->getArrayFiller());
    return parts;
  }

  llvm::function_ref<void(const evaluated_node&)> visit_;
  llvm::SmallVector<std::pair<clang::Stmt*, clang::SourceLocation>> pending_;
  llvm::SmallPtrSet<const clang::Stmt*, 8> seen_;
};

clang::FunctionDecl* destructor_of(clang::QualType type) {
  const clang::CXXRecordDecl* const record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record != nullptr && record->hasDefinition() ? record->getDestructor() : nullptr;
}

/// Clang calls a lambda through a function pointer if its operator() is on the other side.
clang::Decl* function_behind(clang::ValueDecl& member) {
  const auto* const conversion = llvm::dyn_cast<clang::CXXConversionDecl>(&member);
  return conversion != nullptr && conversion->getParent()->isLambda()
             ? conversion->getParent()->getLambdaCallOperator()
             : &member;
}

llvm::SmallVector<clang::Decl*, 2> functions_used_by(clang::Stmt& code) {
  if (auto* const name = llvm::dyn_cast<clang::DeclRefExpr>(&code))
    return {name->getDecl()};
  if (auto* const member = llvm::dyn_cast<clang::MemberExpr>(&code))
    return {function_behind(*member->getMemberDecl())};
  if (auto* const construction = llvm::dyn_cast<clang::CXXConstructExpr>(&code))
    return {construction->getConstructor(), destructor_of(construction->getType())};
  if (auto* const inherited = llvm::dyn_cast<clang::CXXInheritedCtorInitExpr>(&code))
    return {inherited->getConstructor()};
  if (llvm::isa<clang::InitListExpr, clang::CXXBindTemporaryExpr>(code))
    return {destructor_of(llvm::cast<clang::Expr>(code).getType())};
  return {};
}

} // namespace

void for_each_node(clang::Stmt* code, llvm::function_ref<void(const evaluated_node&)> visit) {
  node_walker(visit).walk(code);
}

void for_each_node(const clang::FunctionDecl& function,
                   llvm::function_ref<void(const evaluated_node&)> visit) {
  const clang::FunctionDecl* definition = nullptr;
  clang::Stmt* const body = function.getBody(definition);
  if (const auto* const constructor = llvm::dyn_cast_or_null<clang::CXXConstructorDecl>(definition))
    for (const clang::CXXCtorInitializer* initialiser : constructor->inits())
      for_each_node(initialiser->getInit(), visit);
  for_each_node(body, visit);
}

void for_each_callee(const clang::FunctionDecl& function,
                     llvm::function_ref<void(clang::FunctionDecl&, const evaluated_node&)> visit) {
  for_each_node(function, [&](const evaluated_node& node) {
    for (clang::Decl* used : functions_used_by(node.code))
      if (auto* const callee = llvm::dyn_cast_or_null<clang::FunctionDecl>(used))
        visit(*callee, node);
  });
}

} // namespace hcamp::compiler
