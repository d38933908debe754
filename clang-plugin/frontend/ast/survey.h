/// \file
/// One walk of a parsed file that lists what the checks look at. It leaves out namespace std.
#pragma once

#include <clang/AST/ExprCXX.h>

namespace hcamp::compiler {

/// Templates are listed beside their instances, and the call operators of lambdas as functions.
struct survey {
  explicit survey(clang::ASTContext& context);

  clang::ASTContext& context;
  std::vector<clang::FunctionDecl*> functions;
  std::vector<clang::CXXRecordDecl*> classes;
  std::vector<clang::LambdaExpr*> lambdas;
  std::vector<clang::Decl*> tile_static_declarations;
};

} // namespace hcamp::compiler
