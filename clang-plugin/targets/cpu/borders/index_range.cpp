#include "targets/cpu/borders/index_range.h"

#include "targets/cpu/thread/precomputation.h"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace hcamp::compiler::cpu {
namespace {

using namespace llvm::PatternMatch;

/// If the index is a loop's counter plus something that the loop leaves alone.
const llvm::SCEVAddRecExpr* as_walk(llvm::Value& index, region_analysis& analysis) {
  const auto* const walk =
      llvm::dyn_cast<llvm::SCEVAddRecExpr>(analysis.evolution().getSCEV(&index));
  return walk != nullptr && walk->isAffine() ? walk : nullptr;
}

/// How far a loop takes an index in steps of this size. At most the largest unsigned `int`.
const llvm::SCEV* distance_covered(const llvm::SCEV* step, const llvm::SCEV* steps,
                                   llvm::ScalarEvolution& evolution) {
  llvm::Type* const wide = step->getType()->getWithNewBitWidth(64);
  const auto limited = [&](const llvm::SCEV* value) {
    return evolution.getUMinFromMismatchedTypes(value, evolution.getConstant(wide, UINT32_MAX));
  };
  return evolution.getTruncateExpr(limited(evolution.getMulExpr(limited(steps), limited(step))),
                                   step->getType());
}

/// The one operand that is not known in advance, if the step only adds to it.
llvm::Value* moving_operand(llvm::Value& index, const shape_map& between_borders) {
  const auto moves = [](const llvm::Value* operand) { return !inputs_of(*operand); };
  auto* const step = llvm::dyn_cast<llvm::Instruction>(&index);
  if (step == nullptr || llvm::count_if(step->operands(), moves) != 1 ||
      !(between_borders.lookup(step).is_linear() || match(step, m_AddLike(m_Value(), m_Value()))))
    return nullptr;
  return *llvm::find_if(step->operands(), moves);
}

} // namespace

std::optional<index_range> range_of(llvm::Value& index, region_analysis& analysis,
                                    const shape_map& between_borders) {
  llvm::Type* const type = index.getType();
  if (inputs_of(index))
    return index_range{&index, llvm::Constant::getNullValue(type)};
  llvm::Value* walker = &index;
  while (walker != nullptr && as_walk(*walker, analysis) == nullptr)
    walker = moving_operand(*walker, between_borders);
  if (walker == nullptr || walker->getType() != type)
    return std::nullopt;

  llvm::ScalarEvolution& evolution = analysis.evolution();
  const llvm::SCEVAddRecExpr& walk = *as_walk(*walker, analysis);
  const llvm::SCEV* const steps = evolution.getSymbolicMaxBackedgeTakenCount(walk.getLoop());
  if (llvm::isa<llvm::SCEVCouldNotCompute>(steps) || steps->getType()->getScalarSizeInBits() > 64)
    return std::nullopt;
  const llvm::SCEV* const step = walk.getOperand(1);
  const bool falls = evolution.isKnownNegative(step);
  const llvm::SCEV* const distance =
      distance_covered(falls ? evolution.getNegativeSCEV(step) : step, steps, evolution);
  const llvm::SCEV* const start =
      falls ? evolution.getMinusSCEV(walk.getStart(), distance) : walk.getStart();

  llvm::Instruction* const before_loop = walk.getLoop()->getLoopPreheader()->getTerminator();
  llvm::SCEVExpander expander(evolution, before_loop->getDataLayout(), "");
  if (!expander.isSafeToExpandAt(start, before_loop) ||
      !expander.isSafeToExpandAt(distance, before_loop))
    return std::nullopt;
  llvm::Value* const spread = expander.expandCodeFor(distance, type, before_loop);
  llvm::Value* const lowest = expander.expandCodeFor(start, type, before_loop);
  if (!is_known_in_advance(*spread) || !inputs_of(*lowest))
    return std::nullopt;
  llvm::IRBuilder<> builder(before_loop);
  llvm::DenseMap<llvm::Value*, llvm::Value*> copies = {{walker, lowest}};
  return index_range{recompute(&index, builder, copies), spread};
}

} // namespace hcamp::compiler::cpu
