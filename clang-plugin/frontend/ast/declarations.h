/// \file
/// Questions about declarations, in the dialect's terms.
#pragma once

#include "ir/annotations.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>

namespace hcamp::compiler {

inline bool has_annotation(const clang::Decl& declaration, llvm::StringRef text) {
  return llvm::any_of(declaration.specific_attrs<clang::AnnotateAttr>(),
                      [&](const auto* attribute) { return attribute->getAnnotation() == text; });
}

/// A reference does not instantiate its class, so the template itself is asked.
inline bool is_instance_of(clang::QualType type, llvm::StringRef marker) {
  const auto* const instance =
      llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  return instance != nullptr &&
         has_annotation(*instance->getSpecializedTemplate()->getTemplatedDecl(), marker);
}

/// Whether the place is in none of the user's own files.
inline bool is_library(clang::SourceLocation place, const clang::SourceManager& sources) {
  return place.isInvalid() || sources.isInSystemHeader(place);
}

inline bool is_library(const clang::Decl& declaration) {
  return is_library(declaration.getLocation(), declaration.getASTContext().getSourceManager());
}

/// For messages.
inline std::string quoted_name(const clang::NamedDecl& declaration) {
  const auto* const function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
  if (function != nullptr && clang::isLambdaCallOperator(function))
    return "a lambda";
  std::string name;
  llvm::raw_string_ostream out(name);
  declaration.getNameForDiagnostic(out, declaration.getASTContext().getPrintingPolicy(),
                                   /*Qualified=*/declaration.isCXXClassMember() &&
                                       declaration.getParentFunctionOrMethod() == nullptr);
  return "'" + name + "'";
}

inline std::string quoted_name(clang::QualType type, const clang::ASTContext& context) {
  return "'" + type.getCanonicalType().getAsString(context.getPrintingPolicy()) + "'";
}

/// A lambda without captures. A kernel can use a static one, since there is nothing to share.
inline bool is_stateless(const clang::VarDecl& variable) {
  const clang::CXXRecordDecl* const closure = variable.getType()->getAsCXXRecordDecl();
  return closure != nullptr && closure->isLambda() && closure->field_empty();
}

enum class side { cpu, amp };

/// By C++ AMP's rules, where a function with no restriction is the host's.
inline bool runs_on(side where, const clang::FunctionDecl& function) {
  const bool has_cpu = function.hasAttr<clang::CUDAHostAttr>();
  const bool has_amp = function.hasAttr<clang::CUDADeviceAttr>();
  if (has_cpu || has_amp)
    return where == side::cpu ? has_cpu : has_amp;
  return where == side::cpu || function.isImplicit() || !function.isUserProvided();
}

/// Whether a kernel may call the function in both dialects. Lambdas count as such, and so do
/// constexpr and defaulted functions that have no restriction.
inline bool is_amp_function(const clang::Decl& declaration) {
  const auto* const function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
  const auto* const host = declaration.getAttr<clang::CUDAHostAttr>();
  return declaration.hasAttr<clang::CUDADeviceAttr>() ||
         (function != nullptr && (function->isConstexpr() || function->isDefaulted()) &&
          (host == nullptr || host->isImplicit()));
}

inline bool is_marked_amp(const clang::Decl& function) {
  const auto* const attribute = function.getAttr<clang::CUDADeviceAttr>();
  return attribute != nullptr && !attribute->isImplicit();
}

/// Without counting as a mark.
inline void open_to_both_sides(clang::Decl& function) {
  function.addAttr(clang::CUDAHostAttr::CreateImplicit(function.getASTContext()));
  function.addAttr(clang::CUDADeviceAttr::CreateImplicit(function.getASTContext()));
}

inline bool is_amp_only(const clang::Decl& function) {
  return function.hasAttr<clang::CUDADeviceAttr>() && !function.hasAttr<clang::CUDAHostAttr>();
}

inline bool is_marked_cpu_only(const clang::Decl& function) {
  const auto* const attribute = function.getAttr<clang::CUDAHostAttr>();
  return attribute != nullptr && !attribute->isImplicit() && !is_amp_function(function);
}

} // namespace hcamp::compiler
