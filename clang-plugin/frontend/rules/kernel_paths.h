/// \file
/// The shortest chain of calls from a kernel to each function that one reaches, read from the AST.
#pragma once

#include "frontend/ast/launch_site.h"

namespace hcamp::compiler {

class kernel_paths {
public:
  explicit kernel_paths(std::vector<launch_site> kernels) : kernels_(std::move(kernels)) {}

  llvm::ArrayRef<launch_site> kernels() const { return kernels_; }
  bool reaches(const clang::FunctionDecl& function) const;
  /// Adds a note for each call on the way, and one for the kernel. Adds none if there is no way.
  void lead_back_from(const clang::FunctionDecl& function) const;

private:
  struct arrival {
    const clang::FunctionDecl* caller; ///< Null for a kernel's entry.
    clang::SourceLocation place;       ///< Of the call, or of the kernel.
  };
  using arrival_map = llvm::DenseMap<const clang::FunctionDecl*, arrival>;

  /// Worked out on first use, since a sound file never asks.
  const arrival_map& arrivals() const;

  std::vector<launch_site> kernels_;
  mutable arrival_map arrivals_;
};

} // namespace hcamp::compiler
