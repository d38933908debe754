#include "targets/nvptx/coarsening/read_only_views.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler::nvptx {

bool writes_only_views(const access_analysis& kernel, const kernel_interface& interface) {
  // A pointer could also lead to a view's data.
  return interface.variables.empty() && !interface.prints &&
         !llvm::is_contained(llvm::map_range(interface.captures, std::mem_fn(&capture::kind)),
                             HCAMP_CAPTURE_POINTER) &&
         llvm::all_of(
             kernel.accesses(),
             [](const access& use) { return !use.is_global || use.view || !use.writes(); }) &&
         llvm::none_of(llvm::instructions(kernel.function), [](const llvm::Instruction& step) {
           const auto* const block = llvm::dyn_cast<llvm::MemIntrinsic>(&step);
           return block != nullptr && may_be_global(block->getDest()) && !view_of(block->getDest());
         });
}

bool loads_read_only_view(const llvm::Instruction& instruction, const kernel_interface& interface) {
  // An invariant pointer would be taken for one of the argument block.
  if (!llvm::isa<llvm::LoadInst>(instruction) || !is_plain_access(instruction) ||
      instruction.getType()->isPointerTy())
    return false;
  const capture* const view = interface.view_at(view_of(instruction.getOperand(0)));
  return view != nullptr && (view->flags & HCAMP_CAPTURE_WRITTEN) == 0;
}

void mark_read_only_loads(llvm::Function& body, const kernel_interface& interface) {
  for (llvm::Instruction& load : llvm::instructions(body))
    if (loads_read_only_view(load, interface))
      load.setMetadata(llvm::LLVMContext::MD_invariant_load,
                       llvm::MDNode::get(body.getContext(), {}));
}

} // namespace hcamp::compiler::nvptx
