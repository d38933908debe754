#include "ordering/order_marks.h"

#include "analysis/control_flow.h"
#include "ir/llvm_passes.h"
#include "ir/primitives.h"
#include "ordering/located_accesses.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Transforms/Utils/Local.h>

namespace hcamp::compiler::ordering {
namespace {

/// `void ()`: may touch any memory, and is never copied into the sides of a branch.
constexpr llvm::StringLiteral order_mark = "hcamp.order";

void mark_before(llvm::Instruction& place) {
  llvm::IRBuilder<> builder(&place);
  llvm::CallInst* const call =
      builder.CreateCall(place.getModule()->getOrInsertFunction(order_mark, builder.getVoidTy()));
  call->getCalledFunction()->setConvergent();
  call->setConvergent();
  call->setDoesNotThrow();
}

} // namespace

void add_order_marks(kernel_module& kernel) {
  llvm::Function& body = *kernel.body;
  run_passes(*kernel.module, "function(lower-expect)");
  llvm::removeUnreachableBlocks(body);
  split_block_copies(body);
  const llvm::DominatorTree dominators(body);
  const llvm::PostDominatorTree post_dominators(body);
  const llvm::LoopInfo loops(dominators);
  llvm::SmallSetVector<llvm::BasicBlock*, 16> meetings;
  for (const located_access& access : find_located_accesses(body)) {
    if (!access.may_be_in_tile && !access.is_deliberate())
      continue;
    mark_before(*access.instruction);
    mark_before(*access.instruction->getNextNode());
    for (const llvm::DomTreeNode* node = post_dominators.getNode(access.instruction->getParent());
         llvm::BasicBlock* const next = node->getIDom()->getBlock(); node = node->getIDom())
      if (!dominators.dominates(node->getBlock(), next) && !loops.isLoopHeader(next))
        meetings.insert(next);
    // Or a loop could become one with the loop around it.
    llvm::SmallVector<llvm::BasicBlock*> exits;
    for (const llvm::Loop* loop = loops.getLoopFor(access.instruction->getParent());
         loop != nullptr; loop = loop->getParentLoop())
      loop->getExitBlocks(exits);
    meetings.insert(exits.begin(), exits.end());
  }
  for (llvm::BasicBlock* meeting : meetings)
    mark_before(*meeting->getFirstNonPHI());
  // Twice, for what is constant only once the loops over an index's dimensions are unrolled.
  run_passes(*kernel.module,
             "function(sroa,early-cse,simplifycfg,loop(loop-rotate,loop-unroll-full),"
             "sroa,early-cse,simplifycfg,loop(loop-rotate,loop-unroll-full),sroa,simplifycfg)");
}

void remove_order_marks(kernel_module& kernel) {
  for (llvm::CallInst* mark : primitive::calls_of(*kernel.module, order_mark))
    mark->eraseFromParent();
}

} // namespace hcamp::compiler::ordering
