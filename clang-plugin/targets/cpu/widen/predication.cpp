#include "targets/cpu/widen/predication.h"

#include "analysis/index_pattern.h"
#include "targets/cpu/thread/precomputation.h"
#include "targets/cpu/thread/region_analysis.h"

#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::cpu {
namespace {

bool is_masked_in_full(const llvm::Instruction& instruction, const shape_analysis& shapes,
                       bool allows_views = false) {
  const llvm::Value* const address = llvm::getLoadStorePointerOperand(&instruction);
  if (address == nullptr)
    return llvm::isa<llvm::PHINode, llvm::MinMaxIntrinsic>(instruction) ||
           (!llvm::isa<llvm::CallInst>(instruction) && !instruction.isIntDivRem() &&
            llvm::isSafeToSpeculativelyExecute(&instruction));
  llvm::Type* const type = llvm::getLoadStoreType(const_cast<llvm::Instruction*>(&instruction));
  if (!is_plain_access(instruction) || (!allows_views && may_be_global(address)) || !is_word(type))
    return false;
  if (is_exactly_linear(shapes.of(address)))
    return shapes.of(address).stride * 8 == type->getScalarSizeInBits();
  const std::optional<index_pattern> pattern = find_index_pattern(instruction, shapes);
  return llvm::isa<llvm::StoreInst>(instruction) && shapes.of(address).is_varying() && pattern &&
         pattern->moves_whole_elements;
}

/// As in `if (d < a[i]) a[i] = d`. The line is in the cache, so a store with no lane costs little.
bool updates_in_place(const llvm::Instruction& store) {
  return llvm::isa<llvm::StoreInst>(store) &&
         llvm::any_of(store.getOperand(1)->users(), [&](const llvm::User* user) {
           const auto* const load = llvm::dyn_cast<llvm::LoadInst>(user);
           return load != nullptr && load->getParent() != store.getParent();
         });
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

bool suits_predication(const llvm::BasicBlock& block, const llvm::BasicBlock& end,
                       const control_flow& flow, const shape_analysis& shapes,
                       const instruction_set& processor) {
  if (!has_mixed_lanes(block, shapes) || inputs_of(*guard_of(block)))
    return false;
  // The first of a chain of tests may exclude nearly all groups, but the later ones seldom do.
  const bool is_in_chain = has_mixed_lanes(*block.getSinglePredecessor(), shapes);
  constexpr int trifle = 8;
  const int most = is_in_chain ? 24 : 16;
  int budget = most;
  const bool is_update = llvm::any_of(block, updates_in_place);
  bool stores = false;
  for (unsigned place = flow.position(&block); place < flow.position(&end); ++place) {
    const llvm::BasicBlock& part = *flow.order()[place];
    const auto is_ahead = [&](const llvm::BasicBlock* next) {
      return flow.position(next) > place &&
             (shapes.joins(next) || flow.position(next) < flow.position(&end));
    };
    if (!flow.dominators().dominates(&block, &part) ||
        !llvm::all_of(llvm::successors(&part), is_ahead) ||
        (llvm::succ_size(&part) > 1 && !shapes.diverges(&part)))
      return false;
    for (const llvm::Instruction& step : llvm::drop_end(part)) {
      stores |= llvm::isa<llvm::StoreInst>(step);
      const bool allows_views = processor.has_mask_registers && (is_update || !stores);
      if (--budget == 0 || !is_masked_in_full(step, shapes, allows_views) ||
          (step.mayReadOrWriteMemory() && !processor.has_masked_access))
        return false;
    }
  }
  return stores || is_in_chain || most - budget <= trifle;
}

bool suits_idle_iterations(const llvm::Loop& loop, const shape_analysis& shapes) {
  int budget = 16, varying_budget = 4;
  bool has_limit = false;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    has_limit |= loop.isLoopExiting(block) && !shapes.diverges(block);
    for (const llvm::BasicBlock* next : llvm::successors(block))
      if (loop.contains(next) ? shapes.joins(next) : !shapes.joins(next))
        return false;
    for (const llvm::Instruction& step : llvm::drop_end(*block)) {
      const auto* const load = llvm::dyn_cast<llvm::LoadInst>(&step);
      const shape address = load != nullptr ? shapes.of(load->getPointerOperand()) : shape();
      const bool is_plain_load =
          load != nullptr && load->isSimple() && load->getType()->isSingleValueType() &&
          (address.is_uniform() ||
           (is_exactly_linear(address) && address.stride == access_bytes(step)));
      varying_budget -= shapes.of(&step).is_varying() ? 1 : 0;
      if (--budget < 0 || varying_budget < 0 || !(is_plain_load || is_masked_in_full(step, shapes)))
        return false;
    }
  }
  return has_limit && loop.isInnermost() && shapes.diverges(&loop);
}

} // namespace hcamp::compiler::cpu
