/// \file
/// Questions about declarations, in the dialect's terms.
#pragma once

#include "annotations.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>

namespace hcamp::compiler {

inline bool has_annotation(const clang::Decl& declaration, llvm::StringRef text) {
  return llvm::any_of(declaration.specific_attrs<clang::AnnotateAttr>(),
                      [&](const auto* attribute) { return attribute->getAnnotation() == text; });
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

inline bool is_marked_cpu_only(const clang::Decl& function) {
  const auto* const attribute = function.getAttr<clang::CUDAHostAttr>();
  return attribute != nullptr && !attribute->isImplicit() && !is_amp_function(function);
}

} // namespace hcamp::compiler
