/// \file
/// The NVIDIA target: PTX modules, which the driver compiles on first launch.
#pragma once

#include "lowering/kernel.h"
#include "options.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace hcamp::compiler::nvptx {

struct coarsening;

class compiler {
public:
  explicit compiler(const options& settings);
  ~compiler();

  /// The first image runs one thread in each hardware thread, or says why the kernel cannot have
  /// PTX. A coarse one, for large launches, may follow.
  std::vector<image> compile(kernel_module kernel, kernel_interface& interface);

private:
  image emit(kernel_module kernel, const kernel_interface& interface, const coarsening& plan);

  const options& settings_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

} // namespace hcamp::compiler::nvptx
