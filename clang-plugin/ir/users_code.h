/// \file
/// Tells the user's code from that of hcamp's headers and the standard library.
///
/// Expects: IR with line tables that give whole paths. The answers hold for any copy of it.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace hcamp::compiler {

std::string whole_path(const llvm::DIScope& scope);

class users_code {
public:
  explicit users_code(const llvm::Module& module);

  bool contains(const llvm::DIScope* scope) const;
  /// The innermost call that is in the user's code, or else the place itself.
  const llvm::DILocation* place_of(const llvm::DILocation* place) const;

private:
  std::string library_folder_;
  mutable llvm::DenseMap<const llvm::DIFile*, bool> known_files_;
};

} // namespace hcamp::compiler
