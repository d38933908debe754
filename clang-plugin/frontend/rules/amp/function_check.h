/// \file
/// What the checks of one restrict(amp) function share. Each has a file of its own.
#pragma once

#include "frontend/ast/survey.h"
#include "frontend/rules/amp/types.h"

namespace hcamp::compiler {

struct function_check {
  const clang::FunctionDecl& function;
  referee& judge;

  clang::ASTContext& context() const { return function.getASTContext(); }

  void refuse(violation found) const {
    found.within = &function;
    judge.refuse(found);
  }

  /// `written`, if given, is where a fix-it may replace the type.
  void check_type(clang::QualType type, type_use use, clang::SourceLocation place,
                  const std::string& subject, const clang::TypeSourceInfo* written = nullptr) const;
};

/// Parameters, the result, the class of a member, linkage and the like.
void check_declarator(const function_check& check);
/// Variables, statements and expressions.
void check_body(const function_check& check);
/// The captures of a lambda whose call operator is the function. A kernel's own captures by
/// reference and of pointers are left to check_captures.
void check_lambda_captures(const function_check& check, bool is_part_of_kernel);
/// Barriers under a condition that is known to differ within every tile.
void check_barriers(const function_check& check);

} // namespace hcamp::compiler
