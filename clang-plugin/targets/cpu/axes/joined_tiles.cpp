#include "analysis/roots.h"
#include "lowering/launch_shape.h"
#include "targets/cpu/axes/axes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace hcamp::compiler::cpu {

bool join_tiles(llvm::Function& body, kernel_interface& interface) {
  loop_analysis analysis(body);
  llvm::ScalarEvolution& evolution = analysis.evolution();
  // With this, thread_x stands for the global index, and the tile must cancel out.
  llvm::ValueToSCEVMapTy local_indices;
  llvm::SetVector<llvm::Value*> parts;
  for (unsigned axis = 0; axis < std::min<unsigned>(interface.rank, HCAMP_AXES); ++axis) {
    llvm::Value* const local = body.getArg(thread_x + axis);
    llvm::Value* const tile = body.getArg(tile_x + axis);
    const llvm::SCEV* size = evolution.getConstant(tile->getType(), interface.tile[axis], true);
    for (llvm::Instruction& load : llvm::instructions(body))
      if (!interface.has_fixed_tile() &&
          is_grid_word(load, offsetof(hcamp_grid, tile) + axis * sizeof(std::int32_t), interface))
        size = evolution.getSCEV(&load);
    if (!interface.has_fixed_tile() && llvm::isa<llvm::SCEVConstant>(size))
      return false;
    local_indices[local] = evolution.getMinusSCEV(
        evolution.getSCEV(local), evolution.getMulExpr(evolution.getSCEV(tile), size));
    parts.insert(local);
    parts.insert(tile);
  }

  llvm::MapVector<llvm::Instruction*, const llvm::SCEV*> global_indices;
  for (std::size_t next = 0; next < parts.size(); ++next)
    for (llvm::User* user : parts[next]->users()) {
      auto* const step = llvm::dyn_cast<llvm::BinaryOperator>(user);
      if (step == nullptr || !step->getType()->isIntegerTy(32))
        return false;
      const llvm::SCEV* const value =
          llvm::SCEVParameterRewriter::rewrite(evolution.getSCEV(step), evolution, local_indices);
      const bool is_part = llvm::SCEVExprContains(value, [&](const llvm::SCEV* term) {
        const auto* const leaf = llvm::dyn_cast<llvm::SCEVUnknown>(term);
        return leaf != nullptr && !local_indices.contains(leaf->getValue()) &&
               (leaf->getValue() == step || parts.contains(leaf->getValue()));
      });
      if (is_part)
        parts.insert(step);
      else
        global_indices[step] = value;
    }

  // If this reuses a part, such as `local + 1`, that too now means what the expression does.
  llvm::SCEVExpander expander(evolution, body.getDataLayout(), "");
  llvm::SmallVector<llvm::Value*> values;
  for (const auto& [step, value] : global_indices) {
    if (!expander.isSafeToExpandAt(value, step))
      return false;
    values.push_back(expander.expandCodeFor(value, nullptr, step));
  }
  for (const auto& [index, value] : llvm::zip(global_indices, values))
    index.first->replaceAllUsesWith(value);
  interface.tile = {};
  return true;
}

} // namespace hcamp::compiler::cpu
