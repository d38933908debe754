/// \file
/// Adds the compiled kernels, their descriptors and their registration to the host's module.
#pragma once

#include "ir/kernel.h"
#include "link/portable_code.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace hcamp::compiler {

/// Does not depend on the kernels' LLVM context.
class embedded_code {
public:
  struct contents {
    std::vector<compiled_kernel> kernels = {};
    std::vector<variable> accelerator_variables = {};
    linking::packed_code portable = {};
    /// The kernels are launched from another object file, which also holds their variables.
    bool serves_other_file = false;
  };

  explicit embedded_code(contents given);

  void add_to(llvm::Module& module) const;
  /// Registers a pass that runs after the host's optimisations have had their say. It refers to
  /// this object.
  void add_to(llvm::PassBuilder& builder) const;

private:
  contents contents_;
  std::string cpu_bitcode_;
};

} // namespace hcamp::compiler
