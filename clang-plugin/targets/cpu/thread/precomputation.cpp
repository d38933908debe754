#include "targets/cpu/thread/precomputation.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ConstantFolding.h>

namespace hcamp::compiler::cpu {

bool is_shared_by_row(const llvm::Value& value) {
  if (const auto* const parameter = llvm::dyn_cast<llvm::Argument>(&value))
    return parameter->getArgNo() != thread_x && parameter->getArgNo() != thread_slot;
  const auto& load = llvm::cast<llvm::LoadInst>(value);
  const llvm::Value* const base = load.getPointerOperand()->stripInBoundsConstantOffsets();
  const llvm::Function& region = *load.getFunction();
  return base == region.getArg(argument_block) || base == region.getArg(kept_before);
}

std::optional<parameter_set> inputs_of(const llvm::Value& value) {
  constexpr std::size_t most_values = 64;
  parameter_set inputs;
  llvm::SetVector<const llvm::Value*> needed;
  needed.insert(&value);
  for (std::size_t next = 0; next < needed.size(); ++next) {
    if (const auto* const parameter = llvm::dyn_cast<llvm::Argument>(needed[next]))
      inputs.set(parameter->getArgNo());
    if (const auto* const instruction = llvm::dyn_cast<llvm::Instruction>(needed[next])) {
      if (!(llvm::isa<llvm::LoadInst>(instruction) ? is_shared_by_row(*instruction)
                                                   : has_harmless_copy(*instruction)) ||
          needed.size() > most_values)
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
  llvm::Value* const copy = harmless_copy(
      *instruction, builder, [&](llvm::Value* part) { return recompute(part, builder, copies); });
  return copies[value] = copy;
}

llvm::Constant* constant_evaluator::operator()(llvm::Value* value) {
  if (auto* const constant = llvm::dyn_cast<llvm::Constant>(value))
    return constant;
  if (const auto found = known_.find(value); found != known_.end())
    return found->second;
  llvm::Constant* result = leaves_(*value);
  if (auto* const step = llvm::dyn_cast<llvm::Instruction>(value);
      result == nullptr && step != nullptr && !llvm::isa<llvm::PHINode>(step) &&
      !step->mayReadOrWriteMemory()) {
    const auto operands = llvm::map_to_vector(step->operand_values(), std::ref(*this));
    if (!llvm::is_contained(operands, nullptr))
      result = llvm::ConstantFoldInstOperands(step, operands, step->getDataLayout());
  }
  return known_[value] = result;
}

std::optional<std::uint64_t> constant_evaluator::number(llvm::Value* value) {
  const auto* const result = llvm::dyn_cast_or_null<llvm::ConstantInt>((*this)(value));
  return result != nullptr ? std::optional(result->getLimitedValue()) : std::nullopt;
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
