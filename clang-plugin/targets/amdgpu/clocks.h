/// \file
/// Gives `__cycle_u64` and `__clock_u64` a counter of 64 bits on every processor.
#pragma once

#include "targets/amdgpu/processor.h"

#include <llvm/IR/Module.h>

namespace hcamp::compiler::amdgpu {

void choose_clocks(llvm::Module& module, const processor& gpu);

} // namespace hcamp::compiler::amdgpu
