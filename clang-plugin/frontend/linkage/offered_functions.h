/// \file
/// The functions that a file offers to the kernels of other files: those that are marked
/// restrict(amp) or [[hc]], and that only this file has to define.
#pragma once

#include <clang/AST/GlobalDecl.h>

namespace clang {
class CodeGenerator;
} // namespace clang

namespace llvm {
class Function;
} // namespace llvm

namespace hcamp::compiler::linking {

class offered_functions {
public:
  /// Takes each declaration that the parser hands to its consumer.
  void collect(clang::Decl& declaration);

  llvm::ArrayRef<clang::FunctionDecl*> declarations() const { return functions_; }
  bool contains(clang::FunctionDecl& function) const;

  /// Asks for their definitions.
  void request(clang::CodeGenerator& generator) const;
  /// Gives the finished definitions the attribute and the linkage that they travel with.
  std::vector<llvm::Function*> mark(clang::CodeGenerator& generator) const;

private:
  std::vector<clang::FunctionDecl*> functions_;
};

/// Whether the link may supply the function's definition.
bool may_be_offered_elsewhere(const clang::NamedDecl& declaration);

} // namespace hcamp::compiler::linking
