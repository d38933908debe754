#include "targets/nvptx/coarsening/axis_analysis.h"

#include "ir/primitives.h"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::nvptx {
namespace {

shape_map positions_on(llvm::Function& body, unsigned axis) {
  shape_map positions;
  for (const llvm::CallInst* call : primitive::calls_of(*body.getParent(), primitive::thread))
    if (primitive::axis_of(*call) == axis)
      positions[call] = shape::linear(1);
  return positions;
}

bool has_barrier(const llvm::BasicBlock* block) {
  return llvm::any_of(*block, [](const llvm::Instruction& instruction) {
    return is_call_of(instruction, primitive::barrier);
  });
}

/// Code with volatile accesses may count on the threads of a warp running in step.
bool resists_copying(const llvm::Instruction& instruction) {
  return instruction.isVolatile() || llvm::isa<llvm::AllocaInst>(instruction);
}

/// Asks `accepts` about the value and about all that it is computed from. Stops at loads.
bool all_sources(const llvm::Value& value,
                 llvm::function_ref<bool(const llvm::Instruction&)> accepts) {
  llvm::SmallSetVector<const llvm::Value*, 16> found;
  found.insert(&value);
  for (std::size_t next = 0; next < found.size(); ++next)
    if (const auto* const instruction = llvm::dyn_cast<llvm::Instruction>(found[next])) {
      if (!accepts(*instruction))
        return false;
      found.insert(instruction->op_begin(), instruction->op_end());
    }
  return true;
}

} // namespace

axis_analysis::axis_analysis(llvm::Function& body, unsigned axis)
    : body(body), axis(axis), flow(body), shapes(flow, positions_on(body, axis)) {
  // A thread that waits in a loop for its neighbour would never give that neighbour a turn.
  can_interleave_ = llvm::none_of(flow.loops().getLoopsInPreorder(),
                                  [&](const llvm::Loop* loop) { return shapes.diverges(loop); }) &&
                    llvm::none_of(llvm::instructions(body), resists_copying) && find_detours();
}

bool axis_analysis::find_detours() {
  const llvm::PostDominatorTree meetings(body);
  for (llvm::BasicBlock* start : flow.order()) {
    if (!shapes.diverges(start))
      continue;
    detour found{llvm::cast<llvm::BranchInst>(start->getTerminator()),
                 meetings.getNode(start)->getIDom()->getBlock(),
                 {},
                 false};
    const auto follow = [&](llvm::BasicBlock* block) {
      for (llvm::BasicBlock* next : llvm::successors(block))
        if (next != found.meeting)
          found.blocks.insert(next);
    };
    follow(start);
    for (std::size_t next = 0; next < found.blocks.size(); ++next)
      follow(found.blocks[next]);
    if (found.meeting == nullptr || found.blocks.contains(start) ||
        llvm::any_of(found.blocks, has_barrier))
      return false;
    found.is_mostly_uniform =
        all_sources(*found.branch->getCondition(), [&](const llvm::Instruction& source) {
          return is_shared(source) || !source.mayReadFromMemory();
        });
    detours_.push_back(std::move(found));
  }
  return true;
}

bool is_call_of(const llvm::Value& value, llvm::StringRef primitive) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&value);
  return call != nullptr && call->getCalledFunction()->getName() == primitive;
}

bool follows_from_position(const llvm::Value& value) {
  return all_sources(value, [](const llvm::Instruction& source) {
    return source.hasMetadata(llvm::LLVMContext::MD_invariant_load)
               ? llvm::isa<llvm::Argument>(source.getOperand(0)->stripInBoundsConstantOffsets())
               : is_call_of(source, primitive::thread) ||
                     (llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst>(
                          source) &&
                      !source.isIntDivRem());
  });
}

} // namespace hcamp::compiler::nvptx
