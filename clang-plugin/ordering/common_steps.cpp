#include "ordering/common_steps.h"

#include "ir/effort.h"
#include "ordering/pauses.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace hcamp::compiler::ordering {
namespace {

/// The first block of the side of a branch that the block lies in, if all that take it get there.
llvm::BasicBlock* side_around(llvm::BasicBlock* block, const control_flow& flow) {
  for (; !block->isEntryBlock() && !flow.loops().isLoopHeader(block); block = flow.scope_of(block))
    if (!flow.is_inevitable(block))
      return block->getSinglePredecessor() == flow.scope_of(block) ? block : nullptr;
  return nullptr;
}

/// The innermost side around the step, if threads part at its branch or at one further out.
llvm::BasicBlock* side_to_leave(llvm::CallInst& step, const control_flow& flow,
                                const shape_analysis& shapes) {
  llvm::BasicBlock* const innermost = side_around(step.getParent(), flow);
  for (llvm::BasicBlock* side = innermost; side != nullptr;
       side = side_around(side->getSinglePredecessor(), flow))
    if (shapes.diverges(side->getSinglePredecessor()))
      return innermost;
  return nullptr;
}

void reconnect_values(llvm::Function& body, llvm::BasicBlock* fork) {
  const llvm::DominatorTree dominators(body);
  for (llvm::Instruction& value : llvm::instructions(body)) {
    llvm::SmallVector<llvm::Use*> cut_off;
    for (llvm::Use& use : value.uses())
      if (!dominators.dominates(&value, use))
        cut_off.push_back(&use);
    if (cut_off.empty())
      continue;
    llvm::SSAUpdater updater;
    updater.Initialize(value.getType(), value.getName());
    updater.AddAvailableValue(fork, llvm::PoisonValue::get(value.getType()));
    updater.AddAvailableValue(value.getParent(), &value);
    for (llvm::Use* use : cut_off)
      updater.RewriteUse(*use);
  }
}

void lift(llvm::CallInst& step, llvm::BasicBlock* side) {
  llvm::BasicBlock* const fork = side->getSinglePredecessor();
  auto* const branch = llvm::cast<llvm::BranchInst>(fork->getTerminator());
  const unsigned own = branch->getSuccessor(0) == side ? 0 : 1;
  llvm::BasicBlock* const meeting = step.getParent()->splitBasicBlock(&step);
  llvm::BasicBlock* const rest = meeting->splitBasicBlock(step.getNextNode());
  meeting->getTerminator()->eraseFromParent();
  auto* const again = llvm::cast<llvm::BranchInst>(branch->clone());
  again->insertInto(meeting, meeting->end());
  again->setSuccessor(own, rest);
  again->getSuccessor(1 - own)->replacePhiUsesWith(fork, meeting);
  branch->setSuccessor(1 - own, meeting);
  reconnect_values(*step.getFunction(), fork);
}

} // namespace

void lift_steps_out_of_branches(kernel_module& kernel, llvm::ArrayRef<llvm::CallInst*> steps) {
  // Each lift changes the whole function, so it is analysed anew.
  const unsigned most_lifts = current_effort() == effort::full ? most_lifted_steps : 0;
  for (unsigned lifts = 0; lifts < most_lifts && !steps.empty(); ++lifts) {
    const control_flow flow(*kernel.body);
    const shape_analysis shapes = analyse_threads(*kernel.body, flow);
    steps = steps.drop_while(
        [&](llvm::CallInst* step) { return side_to_leave(*step, flow, shapes) == nullptr; });
    if (!steps.empty())
      lift(*steps.front(), side_to_leave(*steps.front(), flow, shapes));
  }
  normalise_control_flow(*kernel.module);
}

} // namespace hcamp::compiler::ordering
