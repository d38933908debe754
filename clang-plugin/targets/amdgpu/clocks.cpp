#include "targets/amdgpu/clocks.h"

#include <llvm/IR/Intrinsics.h>

namespace hcamp::compiler::amdgpu {

void choose_clocks(llvm::Module& module, const processor& gpu) {
  namespace id = llvm::Intrinsic;
  const auto replace = [&](id::ID lacking, id::ID other) {
    if (llvm::Function* const counter = module.getFunction(id::getName(lacking)))
      counter->replaceAllUsesWith(id::getDeclaration(&module, other));
  };
  // gfx11 counts cycles in 20 bits, which wrap within a millisecond. gfx7 has no steady counter.
  if (gpu.version.Major == 11)
    replace(id::readcyclecounter, id::readsteadycounter);
  else if (gpu.version.Major == 7)
    replace(id::readsteadycounter, id::readcyclecounter);
}

} // namespace hcamp::compiler::amdgpu
