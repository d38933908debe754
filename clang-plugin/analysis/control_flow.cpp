#include "analysis/control_flow.h"

#include "ir/llvm_passes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace hcamp::compiler {
namespace {

bool is_irreducible(llvm::Function& function) {
  llvm::ReversePostOrderTraversal<llvm::Function*> order(&function);
  return llvm::containsIrreducibleCFG<llvm::BasicBlock*>(
      order, llvm::LoopInfo(llvm::DominatorTree(function)));
}

/// LLVM's pass breaks the phis of a loop's entries, as when one of them is a loop of its own, so
/// their values wait in memory meanwhile.
void give_loops_one_entry(llvm::Module& module) {
  llvm::MapVector<llvm::Function*, llvm::SmallVector<llvm::AllocaInst*>> variables;
  for (llvm::Function& function : module) {
    if (function.isDeclaration() || !is_irreducible(function))
      continue;
    llvm::SmallVector<llvm::AllocaInst*>& demoted = variables[&function];
    for (llvm::BasicBlock& block : function)
      while (auto* const phi = llvm::dyn_cast<llvm::PHINode>(&block.front()))
        if (llvm::AllocaInst* const variable = llvm::DemotePHIToStack(phi))
          demoted.push_back(variable);
  }
  if (variables.empty())
    return;
  run_passes(module, "function(lower-switch,fix-irreducible)");
  for (const auto& [function, demoted] : variables) {
    llvm::DominatorTree dominators(*function);
    llvm::PromoteMemToReg(demoted, dominators);
  }
}

/// The exit is never taken. Without one, the loop has no place in the order of blocks at which the
/// threads that go past it could carry on.
void give_loops_an_exit(llvm::Function& function) {
  const llvm::LoopInfo loops{llvm::DominatorTree(function)};
  // An inner loop leads back to its parent, or it would not be part of it.
  for (const llvm::Loop* loop : loops) {
    if (!loop->hasNoExitBlocks())
      continue;
    llvm::BasicBlock* const header = loop->getHeader();
    llvm::BasicBlock* const body = header->splitBasicBlock(header->getFirstNonPHIIt());
    llvm::BasicBlock* const exit = llvm::BasicBlock::Create(function.getContext(), "", &function);
    llvm::IRBuilder<>(exit).CreateRetVoid();
    header->getTerminator()->eraseFromParent();
    llvm::IRBuilder<> builder(header);
    builder.CreateCondBr(builder.getTrue(), body, exit);
  }
}

} // namespace

void normalise_control_flow(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration())
      continue;
    llvm::removeUnreachableBlocks(function);
    for (llvm::BasicBlock& block : function)
      if (llvm::isa<llvm::UnreachableInst>(block.getTerminator())) {
        block.getTerminator()->eraseFromParent();
        llvm::IRBuilder<>(&block).CreateRetVoid();
      }
  }
  give_loops_one_entry(module);
  for (llvm::Function& function : module)
    if (!function.isDeclaration())
      give_loops_an_exit(function);
  run_passes(module, "function(lower-switch,mergereturn,loop-simplify,lcssa)");
}

control_flow::control_flow(llvm::Function& function) : dominators_(function), loops_(dominators_) {
  // A loop counts as one node among its neighbours, so its exits follow its header.
  llvm::DenseMap<const llvm::BasicBlock*, llvm::SmallVector<llvm::BasicBlock*, 2>> children;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function))
    children[scope_of(block)].push_back(block);

  llvm::SmallVector<llvm::BasicBlock*> pending = {&function.getEntryBlock()};
  while (!pending.empty()) {
    llvm::BasicBlock* const block = pending.pop_back_val();
    positions_[block] = static_cast<unsigned>(order_.size());
    order_.push_back(block);
    llvm::append_range(pending, llvm::reverse(children.lookup(block)));
  }
}

llvm::BasicBlock* control_flow::scope_of(const llvm::BasicBlock* block) const {
  const llvm::DomTreeNode* dominator = dominators_.getNode(block)->getIDom();
  if (!loops_.isLoopHeader(block))
    while (dominator != nullptr && loop_of(dominator->getBlock()) != loop_of(block))
      dominator = dominator->getIDom();
  return dominator != nullptr ? dominator->getBlock() : nullptr;
}

bool control_flow::is_inevitable(const llvm::BasicBlock* block) const {
  const llvm::Loop* const loop = loop_of(block);
  llvm::SmallVector<const llvm::BasicBlock*> pending = {scope_of(block)};
  llvm::SmallPtrSet<const llvm::BasicBlock*, 16> seen = {block};
  while (!pending.empty()) {
    const llvm::BasicBlock* const current = pending.pop_back_val();
    if (llvm::succ_empty(current))
      return false;
    for (const llvm::BasicBlock* next : llvm::successors(current)) {
      if (position(next) > position(block) || (loop != nullptr && next == loop->getHeader()))
        return false;
      if (seen.insert(next).second)
        pending.push_back(next);
    }
  }
  return true;
}

} // namespace hcamp::compiler
