/// \file
/// A kernel as one pass's AST shows it: an instantiation of the headers' `kernel_of`.
#pragma once

#include "frontend/ast/written_tiles.h"

#include <clang/AST/DeclTemplate.h>

#include <array>
#include <optional>

namespace hcamp::compiler {

class launch_site {
public:
  static std::optional<launch_site> of(clang::TagDecl& declaration);

  /// Whether the function is some kernel's entry, or the template of those.
  static bool is_entry(const clang::FunctionDecl& function);

  /// False if an error has left the kernel object without a layout.
  bool has_sound_object() const;
  clang::QualType object_type() const { return argument(0).getAsType(); }
  const clang::CXXRecordDecl& index_class() const {
    return *argument(1).getAsType()->getAsCXXRecordDecl();
  }
  unsigned rank() const { return static_cast<unsigned>(integer(2)); }
  /// x first. 0 if untiled, and negative if given at run time: -1 if it may be any, -n if it is n.
  std::array<int, 3> tile() const {
    std::array sizes = {integer(3), integer(4), integer(5)};
    if (sizes[0] < 0 && has_sound_object())
      llvm::transform(
          llvm::reverse(written_tile_sizes(*object_type()->getAsCXXRecordDecl(), rank())),
          sizes.begin(), [](int size) { return -std::max(size, 1); });
    return sizes;
  }
  clang::CXXMethodDecl& entry() const { return member("hcamp_entry"); }
  clang::CXXMethodDecl& descriptor_function() const { return member("hcamp_descriptor"); }
  /// The lambda, or the functor's class.
  clang::SourceLocation location() const;
  /// Equal in both passes for the same kernel.
  std::string identity() const;

private:
  explicit launch_site(clang::ClassTemplateSpecializationDecl& instance) : instance_(&instance) {}

  const clang::TemplateArgument& argument(unsigned position) const {
    return instance_->getTemplateArgs()[position];
  }
  int integer(unsigned position) const {
    return static_cast<int>(argument(position).getAsIntegral().getExtValue());
  }
  clang::CXXMethodDecl& member(llvm::StringRef name) const;

  clang::ClassTemplateSpecializationDecl* instance_;
};

/// Names a type alike in both passes. A mangled name would not: it numbers lambdas, and one under
/// `#if !__HCC_ACCELERATOR__` shifts the numbers.
std::string identity_of(clang::QualType type, const clang::ASTContext& context);
std::string identity_of(const clang::VarDecl& variable);

} // namespace hcamp::compiler
