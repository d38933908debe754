#include "analysis/shape_analysis.h"

#include <llvm/IR/Instructions.h>

#include <map>

namespace hcamp::compiler {

shape_analysis::shape_analysis(const control_flow& flow, shape_map inputs)
    : flow_(flow), inputs_(std::move(inputs)), shapes_(inputs_) {
  // Shapes start unknown and only ever get worse, so this ends.
  for (bool changed = true; changed;) {
    changed = false;
    for (const llvm::BasicBlock* block : flow.order())
      for (const llvm::Instruction& instruction : *block)
        changed |= update(instruction);
  }
}

shape shape_analysis::of(const llvm::Value* value) const {
  const auto found = shapes_.find(value);
  if (found != shapes_.end())
    return found->second;
  return llvm::isa<llvm::Instruction>(value) ? shape() : shape::uniform();
}

bool shape_analysis::update(const llvm::Instruction& instruction) {
  if (instruction.isTerminator()) {
    const auto* const branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
    if (branch == nullptr || !branch->isConditional() || of(branch->getCondition()).is_uniform() ||
        !divergent_branches_.insert(branch->getParent()).second)
      return false;
    find_joins({branch->getSuccessor(0), branch->getSuccessor(1)},
               flow_.loop_of(branch->getParent()));
    return true;
  }
  if (inputs_.contains(&instruction))
    return false;
  const auto* const phi = llvm::dyn_cast<llvm::PHINode>(&instruction);
  const shape found =
      phi != nullptr ? phi_shape(*phi)
                     : shape_of_result(instruction, [this](const llvm::Value* v) { return of(v); });
  shape& known = shapes_[&instruction];
  const shape merged = merge(known, found);
  return std::exchange(known, merged) != merged;
}

shape shape_analysis::phi_shape(const llvm::PHINode& phi) const {
  if (joins(phi.getParent()))
    return shape::varying();
  shape result;
  for (const llvm::Value* incoming : phi.incoming_values())
    result = merge(result, of(incoming));
  return result;
}

/// Follows each path through one iteration of `loop`, labelling blocks with the path that they
/// lie on. A block that gets two labels is a join, and starts a path of its own.
void shape_analysis::find_joins(llvm::ArrayRef<llvm::BasicBlock*> paths, const llvm::Loop* loop) {
  using label = const llvm::BasicBlock*;
  std::map<unsigned, label> frontier;
  // The labels that end the iteration, by the back edge or by an exit.
  llvm::SmallPtrSet<label, 4> outcomes;
  const auto reach = [&](const llvm::BasicBlock* block, label path) {
    if (loop != nullptr && (block == loop->getHeader() || !loop->contains(block))) {
      outcomes.insert(path);
    } else if (auto [entry, is_new] = frontier.emplace(flow_.position(block), path);
               !is_new && (entry->second != path || path == block)) {
      joins_.insert(block);
      entry->second = block;
    }
  };

  for (const llvm::BasicBlock* start : paths)
    reach(start, start);
  while (!frontier.empty() && (frontier.size() > 1 || !outcomes.empty())) {
    const auto [position, path] = *frontier.begin();
    frontier.erase(frontier.begin());
    for (const llvm::BasicBlock* next : llvm::successors(flow_.order()[position]))
      if (flow_.position(next) > position || (loop != nullptr && next == loop->getHeader()))
        reach(next, path);
  }

  if (outcomes.size() < 2 || !divergent_loops_.insert(loop).second)
    return;
  llvm::SmallVector<llvm::BasicBlock*> exits;
  loop->getUniqueExitBlocks(exits);
  joins_.insert(exits.begin(), exits.end());
  find_joins(exits, loop->getParentLoop());
}

} // namespace hcamp::compiler
