#include "lowering/hidden_arguments.h"

#include "lowering/primitives.h"

#include <llvm/IR/IRBuilder.h>

namespace hcamp::compiler {
namespace {

/// Gives the pointer's value, and sets its offset in the block.
llvm::Value* append_pointer(llvm::Function& body, kernel_interface& interface,
                            std::uint32_t& offset) {
  offset = llvm::alignTo(interface.argument_bytes, sizeof(void*));
  interface.argument_bytes = offset + sizeof(void*);
  llvm::IRBuilder<> builder(&*body.getEntryBlock().begin());
  return builder.CreateLoad(builder.getPtrTy(),
                            builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), body.getArg(1),
                                                               offset - interface.grid_offset));
}

} // namespace

void add_hidden_arguments(kernel_module& kernel, kernel_interface& interface) {
  if (const auto calls = primitive::calls_of(*kernel.module, primitive::log); !calls.empty()) {
    llvm::Value* const log = append_pointer(*kernel.body, interface, interface.log_offset);
    for (llvm::CallInst* call : calls)
      primitive::replace(*call, log);
  }
}

} // namespace hcamp::compiler
