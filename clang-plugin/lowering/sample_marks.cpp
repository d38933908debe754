#include "lowering/sample_marks.h"

#include "ir/llvm_passes.h"
#include "ir/primitives.h"

namespace hcamp::compiler {

void drop_sample_marks(llvm::Module& module) {
  for (llvm::CallInst* sample : primitive::calls_of(module, primitive::sample))
    primitive::replace(*sample, sample->getArgOperand(0));
  for (llvm::CallInst* texture : primitive::calls_of(module, primitive::texture))
    primitive::replace(*texture, llvm::Constant::getNullValue(texture->getType()));
}

kernel_module set_sample_marks_aside(kernel_module& kernel) {
  if (primitive::first_call_of(*kernel.module, primitive::texture) == nullptr)
    return {};
  kernel_module marked = kernel.clone();
  drop_sample_marks(*kernel.module);
  run_passes(*kernel.module, "function(dce)");
  return marked;
}

} // namespace hcamp::compiler
