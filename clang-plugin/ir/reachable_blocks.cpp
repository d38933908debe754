#include "ir/reachable_blocks.h"

#include "ir/primitives.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler {

llvm::Function& copy_reachable_blocks(llvm::BasicBlock& start) {
  llvm::Function& whole = *start.getParent();
  llvm::Function* const part =
      llvm::Function::Create(whole.getFunctionType(), whole.getLinkage(), "", whole.getParent());
  part->copyAttributesFrom(&whole);
  part->setSubprogram(whole.getSubprogram());
  llvm::ValueToValueMapTy twins;
  for (llvm::Argument& parameter : whole.args()) {
    twins[&parameter] = part->getArg(parameter.getArgNo());
    twins[&parameter]->setName(parameter.getName());
  }
  llvm::SmallVector<llvm::BasicBlock*> copies;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&start))
    twins[block] = copies.emplace_back(llvm::CloneBasicBlock(block, twins, "", part));
  llvm::SmallVector<llvm::PHINode*> thinned;
  for (llvm::BasicBlock* block : copies)
    for (llvm::PHINode& phi : block->phis()) {
      const auto is_left_out = [&](const llvm::BasicBlock* from) { return twins.count(from) == 0; };
      if (llvm::any_of(phi.blocks(), is_left_out))
        thinned.push_back(&phi);
      phi.removeIncomingValueIf(
          [&](unsigned edge) { return is_left_out(phi.getIncomingBlock(edge)); });
    }
  llvm::remapInstructionsInBlocks(copies, twins);
  for (llvm::PHINode* phi : thinned)
    if (llvm::Value* const only = phi->hasConstantValue())
      primitive::replace(*phi, only);

  // This second copy gets debug information of its own.
  twins.clear();
  llvm::Function* const result = llvm::CloneFunction(part, twins);
  part->eraseFromParent();
  result->setName(whole.getName());
  return *result;
}

} // namespace hcamp::compiler
