/// \file
/// The NVIDIA target: one PTX module for each kernel, which the driver compiles on first launch.
#pragma once

#include "lowering/kernel.h"
#include "options.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace hcamp::compiler::nvptx {

class compiler {
public:
  explicit compiler(const options& settings);
  ~compiler();

  /// The image says why if the kernel cannot have PTX.
  image compile(kernel_module kernel, const kernel_interface& interface);

private:
  const options& settings_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

} // namespace hcamp::compiler::nvptx
