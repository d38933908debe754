#include "ordering/lane_runs.h"

#include "ir/primitives.h"

#include <hcamp/kernel_abi.h>

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler {
namespace {

constexpr unsigned all_lanes = HCAMP_WAVEFRONT_THREADS;

/// Null unless the value follows in a few steps from the lane's number alone.
llvm::Constant* value_in_lane(llvm::Value* value, llvm::Argument& lane, unsigned number,
                              int& budget) {
  if (value == &lane)
    return llvm::ConstantInt::get(lane.getType(), number);
  auto* const step = llvm::dyn_cast<llvm::Instruction>(value);
  if (step == nullptr)
    return llvm::dyn_cast<llvm::Constant>(value);
  if (--budget < 0 ||
      !llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::ICmpInst, llvm::SelectInst>(step))
    return nullptr;
  llvm::SmallVector<llvm::Constant*, 3> operands;
  for (llvm::Value* operand : step->operands())
    if (operands.emplace_back(value_in_lane(operand, lane, number, budget)) == nullptr)
      return nullptr;
  return llvm::ConstantFoldInstOperands(step, operands, step->getDataLayout());
}

/// Whether each run reads from itself, and as all the others do.
bool stays_in_runs(llvm::Instruction& exchange, llvm::Argument& lane, unsigned width) {
  if (!primitive::calls(exchange, primitive::read_lane))
    return false;
  std::array<unsigned, all_lanes> sources{};
  for (unsigned number = 0; number < all_lanes; ++number) {
    int budget = 24;
    const auto* const source = llvm::dyn_cast_or_null<llvm::ConstantInt>(
        value_in_lane(exchange.getOperand(1), lane, number, budget));
    if (source == nullptr)
      return false;
    sources[number] = source->getZExtValue() % all_lanes;
    if (sources[number] / width != number / width ||
        sources[number] % width != sources[number % width])
      return false;
  }
  return true;
}

llvm::Value* copy_before(llvm::Value* value, llvm::Instruction& place) {
  auto* const step = llvm::dyn_cast<llvm::Instruction>(value);
  if (step == nullptr)
    return value;
  llvm::Instruction* const copy = step->clone();
  for (llvm::Use& operand : copy->operands())
    operand.set(copy_before(operand, place));
  copy->insertBefore(&place);
  return copy;
}

} // namespace

unsigned width_of_runs(llvm::Argument& lane) {
  using namespace llvm::PatternMatch;
  // Fewer would leave most of a register idle.
  constexpr unsigned fewest = 8;
  const auto own = m_ZExtOrSelf(m_Specific(&lane));
  unsigned width = all_lanes;
  for (llvm::Instruction& step : llvm::instructions(*lane.getParent()))
    if (std::uint64_t bits = 0;
        match(&step, m_Shr(m_CombineOr(own, m_c_Or(own, m_Value())), m_ConstantInt(bits))) &&
        bits < llvm::Log2_32(width) && 1U << bits >= fewest)
      width = 1U << bits;
  for (llvm::Instruction& step : llvm::instructions(*lane.getParent()))
    if (width < all_lanes && primitive::is_for_wavefront(step) && !stays_in_runs(step, lane, width))
      return all_lanes;
  return width;
}

void split_into_runs(llvm::Argument& lane, llvm::Argument& run, unsigned width) {
  // Each run takes the sources of the first.
  llvm::SmallVector<std::pair<llvm::Use*, llvm::Value*>> sources;
  const llvm::SmallVector<llvm::Use*> uses(llvm::make_pointer_range(lane.uses()));
  for (llvm::Instruction& step : llvm::instructions(*lane.getParent()))
    if (primitive::is_exchange(step))
      sources.emplace_back(&step.getOperandUse(1), copy_before(step.getOperand(1), step));
  llvm::IRBuilder<> builder(&lane.getParent()->getEntryBlock().front());
  llvm::Value* const in_wavefront =
      builder.CreateNSWAdd(builder.CreateNSWMul(&run, builder.getInt32(width)), &lane);
  for (llvm::Use* use : uses)
    use->set(in_wavefront);
  for (const auto& [use, source] : sources)
    use->set(source);
}

} // namespace hcamp::compiler
