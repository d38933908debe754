#include "ir/kernel.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler {

kernel_module kernel_module::copy_of(const llvm::Function& body) {
  llvm::ValueToValueMapTy twins;
  kernel_module kernel;
  kernel.module = llvm::CloneModule(*body.getParent(), twins, [&](const llvm::GlobalValue* global) {
    return global == &body || !llvm::isa<llvm::Function>(global);
  });
  kernel.body = llvm::cast<llvm::Function>(twins[&body]);
  return kernel;
}

} // namespace hcamp::compiler
