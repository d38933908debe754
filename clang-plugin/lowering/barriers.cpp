#include "lowering/barriers.h"

#include "ir/primitives.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/PostDominators.h>

namespace hcamp::compiler {

block_set cut_barriers(llvm::Module& module) {
  block_set resumptions;
  for (llvm::CallInst* barrier : primitive::calls_of(module, primitive::barrier)) {
    llvm::BasicBlock* const resumption = barrier->getParent()->splitBasicBlock(barrier);
    barrier->eraseFromParent();
    resumptions.insert(resumption);
  }
  return resumptions;
}

divergence find_divergence(llvm::Function& body, const shape_analysis& shapes,
                           const block_set& resumptions) {
  const llvm::PostDominatorTree post_dominators(body);
  const auto meets_barrier = [&](const llvm::BasicBlock* from, const llvm::BasicBlock* until) {
    llvm::df_iterator_default_set<const llvm::BasicBlock*> seen;
    seen.insert(until);
    return llvm::any_of(llvm::depth_first_ext(from, seen),
                        [&](const llvm::BasicBlock* block) { return resumptions.contains(block); });
  };
  divergence found = divergence::none;
  for (const llvm::BasicBlock& block : body) {
    if (!shapes.diverges(&block))
      continue;
    const llvm::BasicBlock* const join = post_dominators.getNode(&block)->getIDom()->getBlock();
    if (llvm::none_of(llvm::successors(&block),
                      [&](auto* next) { return meets_barrier(next, join); }))
      continue;
    if (llvm::all_of(llvm::successors(&block),
                     [&](auto* next) { return meets_barrier(next, nullptr); }))
      return divergence::any;
    found = divergence::early_returns;
  }
  return found;
}

} // namespace hcamp::compiler
