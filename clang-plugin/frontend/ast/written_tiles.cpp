#include "frontend/ast/written_tiles.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>

namespace hcamp::compiler {
namespace {

bool is_hcs(const clang::NamedDecl* declaration, llvm::StringRef name) {
  const auto* const home = declaration != nullptr
                               ? llvm::dyn_cast<clang::NamespaceDecl>(declaration->getDeclContext())
                               : nullptr;
  return home != nullptr && home->getName() == "hc" && declaration->getNameAsString() == name;
}

/// Without conversions, temporaries and copies.
const clang::Expr* bare(const clang::Expr* value) {
  value = value->IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit();
  const auto* const made = llvm::dyn_cast<clang::CXXConstructExpr>(value);
  return made != nullptr && made->getConstructor()->isCopyOrMoveConstructor()
             ? bare(made->getArg(0))
             : value;
}

bool is_fixed_extent(clang::QualType type) {
  return type.isConstQualified() && is_hcs(type->getAsCXXRecordDecl(), "tiled_extent");
}

/// The launches of one function, and the variables that are put to any other use there.
class launch_finder {
public:
  explicit launch_finder(const clang::Stmt* body) { visit(body); }

  /// What a local variable starts with if a launch gets just that, and otherwise the value.
  const clang::Expr* source_of(const clang::Expr* value) const {
    const auto* const name = llvm::dyn_cast<clang::DeclRefExpr>(bare(value));
    const auto* const variable =
        name != nullptr ? llvm::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
    return variable != nullptr && declared_.contains(variable) && variable->hasInit() &&
                   !variable->getType()->isReferenceType() &&
                   (is_fixed_extent(variable->getType()) || !otherwise_used_.contains(variable))
               ? bare(variable->getInit())
               : bare(value);
  }

  llvm::SmallVector<const clang::CallExpr*> launches;

private:
  void visit(const clang::Stmt* statement) {
    if (statement == nullptr)
      return;
    if (const auto* const name = llvm::dyn_cast<clang::DeclRefExpr>(statement))
      otherwise_used_.insert(name->getDecl());
    if (const auto* const declarations = llvm::dyn_cast<clang::DeclStmt>(statement))
      declared_.insert(declarations->decl_begin(), declarations->decl_end());
    const auto* const call = llvm::dyn_cast<clang::CallExpr>(statement);
    if (call == nullptr || !is_hcs(call->getDirectCallee(), "parallel_for_each") ||
        call->getNumArgs() < 2) {
      for (const clang::Stmt* part : statement->children())
        visit(part);
      return;
    }
    launches.push_back(call);
    for (const clang::Expr* argument : call->arguments())
      if (!llvm::isa<clang::DeclRefExpr>(bare(argument)))
        visit(argument);
  }

  llvm::SmallPtrSet<const clang::Decl*, 32> declared_;
  llvm::SmallPtrSet<const clang::Decl*, 32> otherwise_used_;
};

/// The arguments that give the sizes in `domain.tile(...)` or `tiled_extent<N>(...)`.
llvm::ArrayRef<const clang::Expr*> size_arguments(const clang::Expr* domain, unsigned rank) {
  if (!is_hcs(domain->getType()->getAsCXXRecordDecl(), "tiled_extent"))
    return {};
  llvm::ArrayRef<const clang::Expr*> given;
  if (const auto* const call = llvm::dyn_cast<clang::CXXMemberCallExpr>(domain)) {
    if (is_hcs(call->getRecordDecl(), "extent") && call->getMethodDecl() != nullptr &&
        llvm::StringRef(call->getMethodDecl()->getNameAsString()).starts_with("tile"))
      given = {call->getArgs(), call->getNumArgs()};
  } else if (const auto* const made = llvm::dyn_cast<clang::CXXConstructExpr>(domain);
             made != nullptr && made->getNumArgs() > rank) {
    given = llvm::ArrayRef(made->getArgs(), made->getNumArgs())
                .drop_front(made->getArg(0)->getType()->isRecordType() ? 1 : rank);
  }
  return given.take_front(rank);
}

} // namespace

llvm::SmallVector<int> written_tile_sizes(const clang::CXXRecordDecl& closure, unsigned rank) {
  const auto* const function = llvm::dyn_cast<clang::FunctionDecl>(closure.getDeclContext());
  if (!closure.isLambda() || function == nullptr)
    return {};
  const launch_finder finder(function->getBody());
  const clang::Expr* domain = nullptr;
  for (const clang::CallExpr* launch : finder.launches)
    if (const auto* const lambda = llvm::dyn_cast<clang::LambdaExpr>(
            finder.source_of(launch->getArg(launch->getNumArgs() - 1)));
        lambda != nullptr && lambda->getLambdaClass() == &closure &&
        std::exchange(domain, finder.source_of(launch->getArg(launch->getNumArgs() - 2))) !=
            nullptr)
      return {};
  if (domain == nullptr)
    return {};

  llvm::SmallVector<int> sizes;
  for (const clang::Expr* argument : size_arguments(domain, rank))
    if (clang::Expr::EvalResult size;
        !argument->isValueDependent() && argument->EvaluateAsInt(size, closure.getASTContext()))
      sizes.push_back(static_cast<int>(size.Val.getInt().getExtValue()));
  if (sizes.size() != rank)
    sizes.clear();
  return sizes;
}

} // namespace hcamp::compiler
