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

constexpr llvm::StringLiteral launch_domain = "hcamp.apart";

void add_to_list(llvm::Instruction& access, unsigned list, llvm::MDNode* scope) {
  keep_only_scopes_of_launch(access);
  access.setMetadata(list,
                     llvm::MDNode::concatenate(access.getMetadata(list),
                                               llvm::MDNode::get(access.getContext(), scope)));
}

/// The views that a block stores to, and comes back to nearby after it has used another.
llvm::SmallSetVector<capture*, 2> find_interrupted(llvm::Function& body,
                                                   kernel_interface& interface) {
  constexpr std::int64_t nearby_bytes = 64;
  loop_analysis analysis(body);
  llvm::ScalarEvolution& evolution = analysis.evolution();
  llvm::SmallSetVector<capture*, 2> interrupted;
  for (llvm::BasicBlock& block : body) {
    llvm::SmallDenseMap<const capture*, const llvm::SCEV*> last_stores;
    const capture* previous = nullptr;
    for (llvm::Instruction& instruction : block) {
      capture* const view = view_reached(instruction, interface);
      if (view == nullptr)
        continue;
      const llvm::SCEV* const address =
          evolution.getSCEV(llvm::getLoadStorePointerOperand(&instruction));
      if (const llvm::SCEV* const stored = last_stores.lookup(view);
          stored != nullptr && previous != view &&
          std::abs(access_analysis::constant(evolution.getMinusSCEV(address, stored))
                       .value_or(nearby_bytes)) < nearby_bytes)
        interrupted.insert(view);
      if (instruction.mayWriteToMemory())
        last_stores[view] = address;
      previous = view;
    }
  }
  return interrupted;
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
  auto views = find_sums(*kernel.body, interface);
  views.set_union(find_interrupted(*kernel.body, interface));
  llvm::MDBuilder nodes(kernel.module->getContext());
  for (capture* apart : views) {
    apart->flags |= HCAMP_CAPTURE_APART;
    llvm::MDNode* const scope =
        nodes.createAnonymousAliasScope(nodes.createAnonymousAliasScopeDomain(launch_domain));
    for (llvm::Instruction& instruction : llvm::instructions(*kernel.body))
      if (const capture* const view = view_reached(instruction, interface))
        add_to_list(instruction,
                    view == apart ? llvm::LLVMContext::MD_alias_scope
                                  : llvm::LLVMContext::MD_noalias,
                    scope);
  }
  if (!views.empty())
    run_passes(*kernel.module, "function(loop-mssa(licm),gvn<no-pre>,dse,instcombine)");
}

void keep_only_scopes_of_launch(llvm::Instruction& instruction) {
  const auto is_of_launch = [](const llvm::MDOperand& scope) {
    const llvm::MDNode* const domain =
        llvm::AliasScopeNode(llvm::cast<llvm::MDNode>(scope)).getDomain();
    return domain->getNumOperands() > 1 && domain->getOperand(1).equalsStr(launch_domain);
  };
  for (const unsigned kind : {llvm::LLVMContext::MD_alias_scope, llvm::LLVMContext::MD_noalias})
    if (const llvm::MDNode* const list = instruction.getMetadata(kind);
        list != nullptr && !llvm::all_of(list->operands(), is_of_launch))
      instruction.setMetadata(kind, nullptr);
}

} // namespace hcamp::compiler
