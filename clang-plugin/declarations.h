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

/// Whether a kernel may call the function in both dialects. Clang counts lambdas, constexpr
/// functions and most implicit members as such.
inline bool is_amp_function(const clang::Decl& function) {
  return function.hasAttr<clang::CUDADeviceAttr>();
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
