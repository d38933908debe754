/// \file
/// The CPU target: scalar code for `ref`, and vector code for `simd` in several versions.
#pragma once

#include "lowering/kernel.h"
#include "targets/cpu/instruction_set.h"

namespace hcamp::compiler::cpu {

class compiler {
public:
  /// A `processor` other than the baseline, as from `-march=`, gets the only vector version.
  compiler(llvm::StringRef triple, llvm::StringRef processor, llvm::StringRef features,
           bool optimises);

  std::vector<image> compile(kernel_module kernel, const kernel_interface& interface) const;

private:
  bool optimises_;
  std::vector<instruction_set> versions_;
};

} // namespace hcamp::compiler::cpu
