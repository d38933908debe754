#include "targets/cpu/row_bounds.h"

#include "targets/cpu/thread_function.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::cpu {
namespace {

using namespace llvm::PatternMatch;

/// The guard lets only threads with `x < limit`, or `x <= limit`, pass.
struct upper_limit {
  llvm::Value* limit;
  bool is_inclusive;
  bool is_signed;
};

/// Whether the value is the same for a whole row, and can be computed before the row runs.
bool is_known_in_advance(const llvm::Value& value, const llvm::Function& region, int depth = 8) {
  if (&value == region.getArg(thread_x) || &value == region.getArg(thread_slot))
    return false;
  const auto* const instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  if (instruction == nullptr)
    return true;
  if (const auto* const load = llvm::dyn_cast<llvm::LoadInst>(instruction)) {
    const llvm::Value* const base = load->getPointerOperand()->stripInBoundsConstantOffsets();
    if (base != region.getArg(argument_block) && base != region.getArg(kept_before))
      return false;
  } else if (llvm::isa<llvm::PHINode>(instruction) ||
             !llvm::isSafeToSpeculativelyExecute(instruction)) {
    return false;
  }
  return depth > 0 && llvm::all_of(instruction->operands(), [&](const llvm::Value* operand) {
           return is_known_in_advance(*operand, region, depth - 1);
         });
}

std::optional<upper_limit> limit_from(llvm::Value* condition, bool holds, llvm::Function& region) {
  llvm::Value* left = nullptr;
  llvm::Value* right = nullptr;
  if (holds ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
            : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
    const std::optional<upper_limit> first = limit_from(left, holds, region);
    return first ? first : limit_from(right, holds, region);
  }
  const auto x = m_Specific(region.getArg(thread_x));
  llvm::CmpInst::Predicate predicate{};
  // `x == 0 && y == 0` arrives as `(x | y) == 0`.
  const bool tests_bits = match(condition, m_ICmp(predicate, m_c_Or(x, m_Value()), m_Value(right)));
  if ((!tests_bits && !match(condition, m_c_ICmp(predicate, x, m_Value(right)))) ||
      !is_known_in_advance(*right, region))
    return std::nullopt;
  if (!holds)
    predicate = llvm::CmpInst::getInversePredicate(predicate);
  const bool is_signed = llvm::CmpInst::isSigned(predicate);
  if (tests_bits && is_signed)
    return std::nullopt;
  if (llvm::ICmpInst::isLT(predicate))
    return upper_limit{right, false, is_signed};
  if (llvm::ICmpInst::isLE(predicate) || predicate == llvm::CmpInst::ICMP_EQ)
    return upper_limit{right, true, is_signed};
  return std::nullopt;
}

std::optional<upper_limit> find_limit(llvm::Function& region) {
  const llvm::DominatorTree dominators(region);
  llvm::SmallVector<const llvm::BasicBlock*> effects;
  for (const llvm::Instruction& instruction : llvm::instructions(region)) {
    const llvm::Value* const address = llvm::getLoadStorePointerOperand(&instruction);
    if (instruction.mayHaveSideEffects() &&
        (address == nullptr || llvm::getUnderlyingObject(address) != region.getArg(kept_after)))
      effects.push_back(instruction.getParent());
  }
  for (llvm::BasicBlock& block : region) {
    const auto* const branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
    for (unsigned side = 0; branch != nullptr && branch->isConditional() && side < 2; ++side) {
      const llvm::BasicBlockEdge edge(&block, branch->getSuccessor(side));
      if (llvm::all_of(effects, [&](auto* effect) { return dominators.dominates(edge, effect); }))
        if (const auto limit = limit_from(branch->getCondition(), side == 0, region))
          return limit;
    }
  }
  return std::nullopt;
}

llvm::Value* copy_computation(llvm::Value* value, llvm::IRBuilder<>& builder) {
  if (const auto* const parameter = llvm::dyn_cast<llvm::Argument>(value))
    return builder.GetInsertBlock()->getParent()->getArg(parameter->getArgNo());
  const auto* const instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction == nullptr)
    return value;
  llvm::Instruction* const copy = instruction->clone();
  copy->dropPoisonGeneratingAnnotations();
  copy->setDebugLoc({});
  for (llvm::Use& operand : copy->operands())
    operand.set(copy_computation(operand, builder));
  return builder.Insert(copy);
}

} // namespace

row_bound find_row_bound(llvm::Function& region) {
  const std::optional<upper_limit> guard = find_limit(region);
  if (!guard)
    return {};
  llvm::IRBuilder<> builder(region.getContext());
  row_bound bound;
  bound.evaluate = llvm::Function::Create(
      llvm::FunctionType::get(builder.getInt32Ty(), region.getFunctionType()->params(), false),
      region.getLinkage(), region.getName() + ".bound", region.getParent());
  builder.SetInsertPoint(llvm::BasicBlock::Create(region.getContext(), "", bound.evaluate));
  llvm::Value* count = copy_computation(guard->limit, builder);
  if (guard->is_signed)
    count = builder.CreateSelect(builder.CreateIsNeg(count), builder.getInt32(0), count);
  // Clamped first, so that adding 1 cannot wrap.
  llvm::Value* const most = builder.getInt32(HCAMP_MAX_TILE_THREADS);
  count = builder.CreateSelect(builder.CreateICmpULT(count, most), count, most);
  count = builder.CreateAdd(count, builder.getInt32(guard->is_inclusive ? 1 : 0));
  builder.CreateRet(count);
  if (const auto* const known = llvm::dyn_cast<llvm::ConstantInt>(count))
    bound.constant = known->getZExtValue();
  return bound;
}

} // namespace hcamp::compiler::cpu
