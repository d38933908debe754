/// \file
/// A target's own flat copy of each kernel, which no optimiser has seen.
#pragma once

#include "targets/target.h"

#include <llvm/ADT/StringMap.h>

namespace hcamp::compiler::checker {

class plain_kernels {
public:
  struct entry {
    kernel_module code;
    kernel_interface interface;
  };

  /// `prepare` gets the copy of `source` before anything has happened to it.
  plain_kernels(const llvm::Module& source, llvm::ArrayRef<kernel_interface> kernels,
                llvm::function_ref<void(llvm::Module&)> prepare);

  entry take(const lowered_kernel& lowered);

private:
  llvm::StringMap<entry> by_descriptor_;
};

/// Lets the same data travel for a plain kernel as for the lowered one.
void adopt_uses(const kernel_interface& lowered, kernel_interface& interface);

} // namespace hcamp::compiler::checker
