#include "targets/cpu/widen/predication.h"

#include "targets/cpu/memory/index_pattern.h"
#include "targets/cpu/thread/precomputation.h"
#include "targets/cpu/thread/region_analysis.h"

#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::cpu {
namespace {

bool is_masked_in_full(const llvm::Instruction& instruction, const shape_analysis& shapes) {
  const llvm::Value* const address = llvm::getLoadStorePointerOperand(&instruction);
  if (address == nullptr)
    return !llvm::isa<llvm::CallInst>(instruction) && !instruction.isIntDivRem() &&
           llvm::isSafeToSpeculativelyExecute(&instruction);
  llvm::Type* const type = llvm::getLoadStoreType(const_cast<llvm::Instruction*>(&instruction));
  if (!is_plain_access(instruction) || may_be_global(address) || !is_word(type))
    return false;
  if (is_exactly_linear(shapes.of(address)))
    return shapes.of(address).stride * 8 == type->getScalarSizeInBits();
  const std::optional<index_pattern> pattern = find_index_pattern(instruction, shapes);
  return llvm::isa<llvm::StoreInst>(instruction) && shapes.of(address).is_varying() && pattern &&
         pattern->moves_whole_elements;
}

const llvm::Value* guard_of(const llvm::BasicBlock& block) {
  const llvm::BasicBlock* const before = block.getSinglePredecessor();
  const auto* const branch =
      before != nullptr ? llvm::cast<llvm::BranchInst>(before->getTerminator()) : nullptr;
  return branch != nullptr && branch->isConditional() ? branch->getCondition() : nullptr;
}

bool tests_varying_value(const llvm::Value* condition, const shape_analysis& shapes,
                         unsigned depth) {
  using namespace llvm::PatternMatch;
  constexpr unsigned most_depth = 4;
  const llvm::Value* left = nullptr;
  const llvm::Value* right = nullptr;
  if (depth < most_depth && match(condition, m_LogicalOp(m_Value(left), m_Value(right))))
    return tests_varying_value(left, shapes, depth + 1) ||
           tests_varying_value(right, shapes, depth + 1);
  const auto* const test = llvm::dyn_cast<llvm::Instruction>(condition);
  return test != nullptr && llvm::any_of(test->operands(), [&](const llvm::Value* operand) {
           return shapes.of(operand).is_varying() || shapes.of(operand).is_guess;
         });
}

} // namespace

bool has_mixed_lanes(const llvm::BasicBlock& block, const shape_analysis& shapes) {
  const llvm::Value* const guard = guard_of(block);
  return guard != nullptr && tests_varying_value(guard, shapes, 0);
}

bool suits_predication(const llvm::BasicBlock& block, const shape_analysis& shapes) {
  constexpr unsigned most_instructions = 16;
  const llvm::BasicBlock* const after = block.getSingleSuccessor();
  return has_mixed_lanes(block, shapes) && !inputs_of(*guard_of(block)) && after != nullptr &&
         shapes.joins(after) && block.sizeWithoutDebug() <= most_instructions &&
         llvm::any_of(block, llvm::IsaPred<llvm::StoreInst>) &&
         llvm::all_of(llvm::drop_end(block), [&](const llvm::Instruction& instruction) {
           return is_masked_in_full(instruction, shapes);
         });
}

} // namespace hcamp::compiler::cpu
