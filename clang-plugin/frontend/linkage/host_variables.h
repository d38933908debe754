/// \file
/// Links kernels to the static variables of the host's program.
///
/// The host's code gets a pointer to each variable, which a kernel's descriptor names. So no
/// variable is ever found by its symbol, and those of shared libraries need nothing more.
#pragma once

#include "ir/kernel.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace clang {
class CompilerInstance;
class Decl;
class VarDecl;
} // namespace clang

namespace hcamp::compiler::linking {

/// The kernel pass's declaration of each global that stands for a variable of the host.
using variable_uses = llvm::MapVector<llvm::GlobalVariable*, const clang::VarDecl*>;

/// Why no kernel can use the variable, in words that follow "uses 'name', ". Empty if one can.
llvm::StringRef obstacle_to_sharing(const clang::VarDecl& declaration);

class host_variables {
public:
  /// The host pass must have parsed its file, and not yet finished its code.
  explicit host_variables(clang::CompilerInstance& host);

  /// Reports a variable that the host pass does not see, or sees with another size.
  void bind(const variable_uses& uses);

  /// Those that this file defines and of which each accelerator has its own copy.
  const std::vector<variable>& accelerator_variables() const { return accelerator_variables_; }

private:
  void collect(clang::Decl* declaration);
  clang::VarDecl* twin_of(const clang::VarDecl& declaration) const;
  clang::VarDecl& define_like(clang::VarDecl& local, llvm::StringRef symbol);
  variable describe(clang::VarDecl& storage, const clang::VarDecl& declaration);

  clang::CompilerInstance& host_;
  llvm::SetVector<clang::VarDecl*> declarations_;
  std::vector<variable> accelerator_variables_;
  std::string symbol_prefix_;
  unsigned described_ = 0;
};

} // namespace hcamp::compiler::linking
