/// \file
/// The AMD target: for each processor, one code object that holds all the kernels of a file.
#pragma once

#include "lowering/kernel.h"
#include "options.h"

namespace hcamp::compiler::amdgpu {

struct processor;

class compiler {
public:
  explicit compiler(const options& settings) : settings_(settings) {}

  /// Takes a copy of a kernel whose wavefront exchanges are not lowered yet.
  void add(const kernel_module& kernel, kernel_interface interface);
  /// Gives each kernel, in the order of add(), an image for each processor. An image says why if
  /// the kernel cannot have code.
  void finish(llvm::MutableArrayRef<compiled_kernel> kernels) const;

private:
  void compile_for(const processor& gpu, llvm::MutableArrayRef<compiled_kernel> kernels) const;

  const options& settings_;
  std::vector<std::pair<kernel_module, kernel_interface>> added_;
};

} // namespace hcamp::compiler::amdgpu
