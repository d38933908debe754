#include "lowering/apart_views.h"

#include "analysis/accesses.h"
#include "ir/llvm_passes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>

namespace hcamp::compiler {
namespace {

capture* view_reached(const llvm::Instruction& instruction, kernel_interface& interface) {
  return is_plain_access(instruction) ? interface.view_at(view_of(accessed_address(instruction)))
                                      : nullptr;
}

void add_to_list(llvm::Instruction& access, unsigned list, llvm::MDNode* scope) {
  access.setMetadata(list,
                     llvm::MDNode::concatenate(access.getMetadata(list),
                                               llvm::MDNode::get(access.getContext(), scope)));
}

/// The views of which some loop stores to one element over and over, while it uses other views.
llvm::SmallSetVector<capture*, 2> find_sums(llvm::Function& body, kernel_interface& interface) {
  const llvm::DominatorTree dominators(body);
  const llvm::LoopInfo loops(dominators);
  llvm::SmallSetVector<capture*, 2> sums;
  for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
    llvm::SmallSetVector<capture*, 2> stored, used;
    bool is_plain = true;
    for (const llvm::BasicBlock* block : loop->blocks())
      for (const llvm::Instruction& instruction : *block) {
        is_plain &= is_plain_access(instruction) || !instruction.mayWriteToMemory();
        capture* const view = view_reached(instruction, interface);
        if (view == nullptr)
          continue;
        used.insert(view);
        if (instruction.mayWriteToMemory() && loop->isLoopInvariant(accessed_address(instruction)))
          stored.insert(view);
      }
    if (is_plain && used.size() > 1)
      sums.set_union(stored);
  }
  return sums;
}

} // namespace

void assume_views_apart(kernel_module& kernel, kernel_interface& interface) {
  const auto sums = find_sums(*kernel.body, interface);
  llvm::MDBuilder nodes(kernel.module->getContext());
  for (capture* sum : sums) {
    sum->flags |= HCAMP_CAPTURE_APART;
    llvm::MDNode* const scope =
        nodes.createAnonymousAliasScope(nodes.createAnonymousAliasScopeDomain());
    for (llvm::Instruction& instruction : llvm::instructions(*kernel.body))
      if (const capture* const view = view_reached(instruction, interface))
        add_to_list(instruction,
                    view == sum ? llvm::LLVMContext::MD_alias_scope : llvm::LLVMContext::MD_noalias,
                    scope);
  }
  if (!sums.empty())
    run_passes(*kernel.module, "function(loop-mssa(licm),gvn<no-pre>,dse,instcombine)");
}

} // namespace hcamp::compiler
