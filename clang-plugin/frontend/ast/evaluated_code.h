/// \file
/// Walks what runs when a function is called, including what the source only implies: default
/// arguments, member initialisers and destructors. The bodies of lambdas are other functions.
#pragma once

#include <clang/AST/Decl.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace hcamp::compiler {

struct evaluated_node {
  clang::Stmt& code;
  /// The node's own place or, in a default argument, that of the call.
  clang::SourceLocation place;
  bool is_default_argument;
};

/// Visits parents before their children.
void for_each_node(clang::Stmt* code, llvm::function_ref<void(const evaluated_node&)> visit);
void for_each_node(const clang::FunctionDecl& function,
                   llvm::function_ref<void(const evaluated_node&)> visit);

/// Visits each function that the function calls or names, with the node that does so.
void for_each_callee(const clang::FunctionDecl& function,
                     llvm::function_ref<void(clang::FunctionDecl&, const evaluated_node&)> visit);

} // namespace hcamp::compiler
