#include "lowering/barriers.h"

#include "ir/primitives.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>

namespace hcamp::compiler {

namespace {

/// Code after barriers that threads may go past would be copied once for each of them.
void cut_shared_code(llvm::Function& body, block_set& resumptions) {
  constexpr unsigned most_copies = 8;
  llvm::DenseMap<const llvm::BasicBlock*, llvm::SmallSetVector<const llvm::BasicBlock*, 2>> starts;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&body)) {
    auto own = std::move(starts[block]);
    if (own.size() > most_copies && !llvm::isa<llvm::ReturnInst>(block->getFirstNonPHI()) &&
        !resumptions.contains(block))
      resumptions.insert(block = block->splitBasicBlock(block->getFirstNonPHIIt()));
    if (own.empty() || resumptions.contains(block)) {
      own.clear();
      own.insert(block);
    }
    for (const llvm::BasicBlock* next : llvm::successors(block))
      starts[next].insert(own.begin(), own.end());
  }
}

} // namespace

block_set cut_barriers(llvm::Module& module) {
  block_set resumptions;
  llvm::Function* body = nullptr;
  for (llvm::CallInst* barrier : primitive::calls_of(module, primitive::barrier)) {
    body = barrier->getFunction();
    llvm::BasicBlock* const resumption = barrier->getParent()->splitBasicBlock(barrier);
    barrier->eraseFromParent();
    resumptions.insert(resumption);
  }
  if (body != nullptr)
    cut_shared_code(*body, resumptions);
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
