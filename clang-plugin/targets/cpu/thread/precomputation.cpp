#include "targets/cpu/thread/precomputation.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

namespace hcamp::compiler::cpu {
namespace {

bool can_run_early(const llvm::Instruction& instruction) {
  const auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  if (load == nullptr)
    return !llvm::isa<llvm::PHINode>(instruction) &&
           (instruction.isIntDivRem() || llvm::isSafeToSpeculativelyExecute(&instruction));
  const llvm::Value* const base = load->getPointerOperand()->stripInBoundsConstantOffsets();
  const llvm::Function& region = *load->getFunction();
  return base == region.getArg(argument_block) || base == region.getArg(kept_before);
}

/// Takes 1 for a divisor that would trap: no thread uses that result.
void defuse(llvm::Instruction& division, llvm::IRBuilder<>& builder) {
  llvm::Type* const type = division.getType();
  llvm::Value* const dividend = builder.CreateFreeze(division.getOperand(0));
  llvm::Value* const divisor = builder.CreateFreeze(division.getOperand(1));
  llvm::Value* traps = builder.CreateIsNull(divisor);
  if (division.getOpcode() == llvm::Instruction::SDiv ||
      division.getOpcode() == llvm::Instruction::SRem) {
    const llvm::APInt least = llvm::APInt::getSignedMinValue(type->getIntegerBitWidth());
    traps = builder.CreateOr(
        traps, builder.CreateAnd(builder.CreateICmpEQ(dividend, builder.getInt(least)),
                                 builder.CreateIsNull(builder.CreateNot(divisor))));
  }
  division.setOperand(0, dividend);
  division.setOperand(1, builder.CreateSelect(traps, llvm::ConstantInt::get(type, 1), divisor));
}

} // namespace

std::optional<parameter_set> inputs_of(const llvm::Value& value) {
  constexpr std::size_t most_values = 64;
  parameter_set inputs;
  llvm::SetVector<const llvm::Value*> needed;
  needed.insert(&value);
  for (std::size_t next = 0; next < needed.size(); ++next) {
    if (const auto* const parameter = llvm::dyn_cast<llvm::Argument>(needed[next]))
      inputs.set(parameter->getArgNo());
    if (const auto* const instruction = llvm::dyn_cast<llvm::Instruction>(needed[next])) {
      if (!can_run_early(*instruction) || needed.size() > most_values)
        return std::nullopt;
      needed.insert(instruction->value_op_begin(), instruction->value_op_end());
    }
  }
  return inputs;
}

bool is_known_in_advance(const llvm::Value& value) {
  const std::optional<parameter_set> inputs = inputs_of(value);
  return inputs && !inputs->test(thread_x) && !inputs->test(thread_slot);
}

llvm::Value* recompute(llvm::Value* value, llvm::IRBuilder<>& builder,
                       llvm::DenseMap<llvm::Value*, llvm::Value*>& copies) {
  if (llvm::Value* const known = copies.lookup(value))
    return known;
  const auto* const instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction == nullptr)
    return value;
  // As in widened code, it is a sum even for a thread that would not have computed it.
  const auto* const bits = llvm::dyn_cast<llvm::PossiblyDisjointInst>(instruction);
  llvm::Instruction* const copy =
      bits != nullptr && bits->isDisjoint()
          ? llvm::BinaryOperator::CreateAdd(bits->getOperand(0), bits->getOperand(1))
          : instruction->clone();
  copy->dropPoisonGeneratingAnnotations();
  copy->setDebugLoc({});
  for (llvm::Use& operand : copy->operands())
    operand.set(recompute(operand, builder, copies));
  if (copy->isIntDivRem() && !llvm::isSafeToSpeculativelyExecute(instruction))
    defuse(*copy, builder);
  return copies[value] = builder.Insert(copy);
}

llvm::Function*
make_evaluator(llvm::Function& region,
               llvm::function_ref<llvm::Value*(llvm::IRBuilder<>&, value_source)> compute) {
  llvm::IRBuilder<> builder(region.getContext());
  llvm::Function* const evaluator = llvm::Function::Create(
      llvm::FunctionType::get(builder.getInt32Ty(), region.getFunctionType()->params(), false),
      region.getLinkage(), region.getName() + ".early", region.getParent());
  builder.SetInsertPoint(llvm::BasicBlock::Create(region.getContext(), "", evaluator));
  llvm::DenseMap<llvm::Value*, llvm::Value*> copies;
  for (const auto& [from, to] : llvm::zip(region.args(), evaluator->args()))
    copies[&from] = &to;
  builder.CreateRet(
      compute(builder, [&](llvm::Value* value) { return recompute(value, builder, copies); }));
  return evaluator;
}

} // namespace hcamp::compiler::cpu
