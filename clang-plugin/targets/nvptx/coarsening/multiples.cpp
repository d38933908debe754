#include "targets/nvptx/coarsening/multiples.h"

#include "analysis/roots.h"
#include "ir/primitives.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

namespace hcamp::compiler::nvptx {
namespace {

/// What is left to prove of a value that is multiplied by the factor.
unsigned divisor_beside(std::uint64_t factor, unsigned divisor) {
  return divisor / llvm::MinAlign(factor, divisor);
}

} // namespace

bool multiple_prover::is_multiple(const linear_form::term_map& sum, unsigned divisor) {
  return attempt([&] {
    return llvm::all_of(sum, [&](const auto& term) {
      constexpr unsigned most_steps = 64;
      steps_left_ = most_steps;
      return prove(term.first.first, divisor_beside(term.second, divisor));
    });
  });
}

bool multiple_prover::attempt(llvm::function_ref<bool()> proof) {
  const std::size_t known = assumed_.size();
  const bool holds = proof();
  if (!holds)
    assumed_.resize(known);
  return holds;
}

bool multiple_prover::prove(const llvm::Value* value, unsigned divisor) {
  if (divisor <= std::max(1U, hypotheses_.lookup(value)) ||
      llvm::computeKnownBits(value, body_.getDataLayout()).countMinTrailingZeros() >=
          llvm::Log2_32(divisor))
    return true;
  if (primitive::calls(*value, primitive::thread))
    return primitive::axis_of(*llvm::cast<llvm::CallInst>(value)) == 0 && divisor <= neighbours_;
  if (const std::optional<std::int64_t> offset = place_in_block(value);
      offset && *offset >= 0 && *offset % sizeof(std::uint32_t) == 0) {
    const bool may_assume = may_assume_numbers_ || value->getType()->isPointerTy();
    if (may_assume)
      assumed_.push_back({static_cast<std::uint32_t>(*offset), divisor - 1});
    return may_assume;
  }
  const auto* const instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction == nullptr || steps_left_ == 0)
    return false;
  --steps_left_;
  return attempt([&] { return prove_from_operands(*instruction, divisor); });
}

bool multiple_prover::prove_from_operands(const llvm::Instruction& instruction, unsigned divisor) {
  const auto holds = [&](const llvm::Value* operand) { return prove(operand, divisor); };
  const auto holds_of = [&](unsigned number) { return holds(instruction.getOperand(number)); };
  const auto constant = [&] {
    return llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
  };
  switch (instruction.getOpcode()) {
  case llvm::Instruction::Add:
  case llvm::Instruction::Sub:
  case llvm::Instruction::Or:
  case llvm::Instruction::Xor:
    return holds_of(0) && holds_of(1);
  case llvm::Instruction::Mul:
    if (constant() != nullptr)
      return prove(instruction.getOperand(0),
                   divisor_beside(constant()->getValue().getRawData()[0], divisor));
    // The second is the pitch in a view's own index, and a likelier multiple than the row.
    return holds_of(1) || holds_of(0);
  case llvm::Instruction::And:
    return holds_of(0);
  case llvm::Instruction::Shl:
    return prove(instruction.getOperand(0),
                 constant() != nullptr ? divisor >> constant()->getLimitedValue(31) : divisor);
  case llvm::Instruction::SExt:
  case llvm::Instruction::ZExt:
  case llvm::Instruction::Trunc:
    return holds_of(0);
  case llvm::Instruction::Select:
    return holds_of(1) && holds_of(2);
  case llvm::Instruction::GetElementPtr: {
    const linear_form address(instruction, extension::none, body_.getDataLayout());
    return address.constant % divisor == 0 && llvm::all_of(address.terms, [&](const auto& term) {
             return prove(term.first.first, divisor_beside(term.second, divisor));
           });
  }
  case llvm::Instruction::PHI: {
    const unsigned before = std::exchange(hypotheses_[&instruction], divisor);
    const bool is_proven = llvm::all_of(instruction.operand_values(), holds);
    hypotheses_[&instruction] = before;
    return is_proven;
  }
  default:
    return llvm::isa<llvm::MinMaxIntrinsic>(instruction) && holds_of(0) && holds_of(1);
  }
}

} // namespace hcamp::compiler::nvptx
