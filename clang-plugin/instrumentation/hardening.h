/// \file
/// Gives kernels' code for CPUs the stack protection, frame pointers and profiling calls that the
/// host's functions have. Flattening drops these, and GPUs have no use for them.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler {

class hardening {
public:
  /// `entry` is that of any kernel, as Clang has made it.
  explicit hardening(const llvm::Function& entry);

  void apply_to(compiled_kernel& kernel) const;

private:
  llvm::AttrBuilder attributes_;
};

} // namespace hcamp::compiler
