#include "targets/cpu/vector_width.h"

#include "targets/cpu/widen.h"

#include <llvm/IR/Instructions.h>

namespace hcamp::compiler::cpu {
namespace {

/// Roughly the registers that the loop's varying values take at one register's width.
unsigned register_pressure(const llvm::Loop& loop, const shape_analysis& shapes) {
  const auto registers_for = [&](const llvm::Value* value) {
    if (!shapes.of(value).is_varying())
      return 0U;
    return value->getType()->isPointerTy() || value->getType()->getScalarSizeInBits() > 32 ? 2U
                                                                                           : 1U;
  };
  unsigned carried = shapes.diverges(&loop) ? 1 : 0;
  for (const llvm::PHINode& phi : loop.getHeader()->phis())
    carried += registers_for(&phi);
  llvm::SmallPtrSet<const llvm::Value*, 8> inputs;
  unsigned read_only = 0;
  for (const llvm::BasicBlock* block : loop.blocks())
    for (const llvm::Instruction& instruction : *block)
      for (const llvm::Value* operand : instruction.operands())
        if (!llvm::isa<llvm::PHINode>(instruction) && loop.isLoopInvariant(operand) &&
            inputs.insert(operand).second)
          read_only += registers_for(operand);
  // An input can stay in memory at little cost.
  return carried + read_only / 2;
}

} // namespace

unsigned choose_lanes(llvm::Function& region, unsigned row, const instruction_set& processor) {
  const control_flow flow(region);
  const shape_analysis shapes = analyse_lanes(region, flow);
  unsigned registers_a_value = flow.loops().empty() ? 2 : 4;
  for (const llvm::Loop* loop : flow.loops().getLoopsInPreorder())
    while (loop->isInnermost() && registers_a_value > 1 &&
           registers_a_value * register_pressure(*loop, shapes) > processor.registers * 3 / 4)
      registers_a_value /= 2;
  const unsigned wanted = std::min(most_lanes, processor.register_lanes * registers_a_value);
  const auto divisor = static_cast<unsigned>(llvm::MinAlign(row, wanted));
  const unsigned lanes =
      divisor >= processor.register_lanes ? divisor : std::min(wanted, llvm::bit_floor(row));
  return lanes >= 4 ? lanes : 1;
}

} // namespace hcamp::compiler::cpu
