#include "targets/cpu/plan/vector_width.h"

#include "lowering/math_functions.h"
#include "targets/cpu/memory/index_pattern.h"
#include "targets/cpu/memory/record_loops.h"
#include "targets/cpu/plan/row_walks.h"
#include "targets/cpu/thread/region_analysis.h"
#include "targets/cpu/widen/column_access.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::cpu {
namespace {

/// A cache line of floats. Each lane has a line of its own in use, so more would crowd the cache.
constexpr unsigned column_strip = 16;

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

unsigned registers_that_fit(const control_flow& flow, const shape_analysis& shapes, unsigned wanted,
                            const instruction_set& processor) {
  for (const llvm::Loop* loop : flow.loops().getLoopsInPreorder())
    while (loop->isInnermost() && wanted > 1 &&
           wanted * register_pressure(*loop, shapes) > processor.registers * 3 / 4)
      wanted /= 2;
  return wanted;
}

/// Whether the processor cannot look ahead to the next group of lanes: past a loop, or past a long
/// chain of floating-point operations.
bool waits_for_results(const control_flow& flow, const shape_analysis& shapes) {
  if (!flow.loops().empty())
    return true;
  constexpr unsigned long_chain = 24, steps_in_function = 12, steps_in_division = 3;
  llvm::DenseMap<const llvm::Value*, unsigned> lengths;
  for (const llvm::BasicBlock* block : flow.order())
    for (const llvm::Instruction& step : *block) {
      unsigned length = 0;
      for (const llvm::Value* operand : step.operands())
        length = std::max(length, lengths.lookup(operand));
      const auto* const call = llvm::dyn_cast<llvm::CallInst>(&step);
      if (shapes.of(&step).is_varying() && step.getType()->isFloatingPointTy())
        length += call != nullptr && find_math_function(*call->getCalledFunction())
                      ? steps_in_function
                  : step.getOpcode() == llvm::Instruction::FDiv ? steps_in_division
                                                                : 1;
      if (length >= long_chain)
        return true;
      lengths[&step] = length;
    }
  return false;
}

unsigned lanes_in_row(unsigned row, unsigned wanted, const instruction_set& processor) {
  const auto divisor = static_cast<unsigned>(llvm::MinAlign(row, wanted));
  return divisor >= processor.register_lanes ? divisor : std::min(wanted, llvm::bit_floor(row));
}

/// For `x % n`, `x / n` and their like with a constant `n`: how many threads go from 0 to `n`.
std::optional<std::uint64_t> period_of(const llvm::Instruction& operation,
                                       const shape_analysis& shapes) {
  const auto* const constant =
      operation.isBinaryOp() ? llvm::dyn_cast<llvm::ConstantInt>(operation.getOperand(1)) : nullptr;
  if (constant == nullptr || shapes.of(operation.getOperand(0)).stride == 0)
    return std::nullopt;
  const std::int64_t number = constant->getSExtValue();
  const std::uint64_t step = std::abs(shapes.of(operation.getOperand(0)).stride);
  if (operation.isIntDivRem())
    return number / step;
  if (operation.getOpcode() == llvm::Instruction::And)
    return llvm::MinAlign(number % 2 == 0 ? number : ~number, std::uint64_t{1} << 32) / step;
  if (operation.isShift() && shapes.of(&operation).stride == 0)
    return (std::uint64_t{1} << number) / step;
  return std::nullopt;
}

/// The widest group within which the guessed strides of addresses mostly hold.
unsigned lanes_within_periods(const llvm::Function& region, const shape_analysis& shapes) {
  llvm::SetVector<const llvm::Value*> guesses;
  for (const llvm::Instruction& instruction : llvm::instructions(region))
    if (const llvm::Value* const address = llvm::getLoadStorePointerOperand(&instruction))
      guesses.insert(address);
  std::uint64_t lanes = most_lanes;
  for (std::size_t next = 0; next < guesses.size(); ++next) {
    const auto* const step = llvm::dyn_cast<llvm::Instruction>(guesses[next]);
    if (step == nullptr || !shapes.of(step).is_guess)
      continue;
    guesses.insert(step->value_op_begin(), step->value_op_end());
    if (const std::optional<std::uint64_t> period = period_of(*step, shapes))
      lanes = std::min(lanes,
                       std::max(llvm::MinAlign(*period, most_lanes), llvm::bit_floor(*period) / 4));
  }
  return lanes;
}

/// Whether every access is as cheap across rows as within one.
bool spans_rows_well(const llvm::Function& region, const shape_analysis& in_row,
                     const shape_analysis& across_rows) {
  return llvm::all_of(llvm::instructions(region), [&](const llvm::Instruction& instruction) {
    const llvm::Value* const address = accessed_address(instruction);
    if (address == nullptr || across_rows.of(address) == in_row.of(address))
      return address == nullptr || !in_row.of(address).is_varying() ||
             !find_index_pattern(instruction, in_row);
    if (across_rows.of(address).is_varying())
      return false;
    return !in_row.of(address).is_uniform() || llvm::isa<llvm::LoadInst>(instruction) ||
           llvm::getUnderlyingObject(address) == region.getArg(kept_after);
  });
}

/// Whether the value may change with y. Unlike a shape, this tells nothing from x.
bool depends_on_row(const llvm::Value& value, const llvm::Function& region) {
  llvm::SetVector<const llvm::Value*> sources;
  sources.insert(&value);
  for (std::size_t next = 0; next < sources.size(); ++next)
    if (const auto* const instruction = llvm::dyn_cast<llvm::Instruction>(sources[next]))
      sources.insert(instruction->value_op_begin(), instruction->value_op_end());
  return sources.contains(region.getArg(thread_y)) || sources.contains(region.getArg(thread_slot));
}

/// Whether a good part of the work is loading vectors that are the same for every row.
bool rows_share_loads(const llvm::Function& region, const control_flow& flow,
                      const shape_analysis& shapes) {
  const auto is_shared = [&](const llvm::Instruction& instruction) {
    const auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    return load != nullptr && shapes.of(load->getPointerOperand()).stride != 0 &&
           !depends_on_row(*load->getPointerOperand(), region);
  };
  constexpr unsigned most_instructions_a_load = 24, fewest_outside_loops = 4;
  for (const llvm::Loop* loop : flow.loops().getLoopsInPreorder()) {
    unsigned loads = 0;
    for (const llvm::BasicBlock* block : loop->blocks())
      loads += llvm::count_if(*block, is_shared);
    if (loop->isInnermost() && loads * most_instructions_a_load >= instruction_count(*loop))
      return true;
  }
  const unsigned loads = llvm::count_if(llvm::instructions(region), is_shared);
  return loads >= fewest_outside_loops &&
         loads * most_instructions_a_load >= region.getInstructionCount();
}

/// Whether the threads of a column, and not those of a row, share cache lines of some view.
bool runs_down_columns(const llvm::Function& region, const shape_analysis& in_row,
                       const shape_analysis& in_column) {
  return llvm::any_of(llvm::instructions(region), [&](const llvm::Instruction& instruction) {
    const llvm::Value* const address = llvm::getLoadStorePointerOperand(&instruction);
    return address != nullptr && view_of(address) && shares_lines(in_column.of(address)) &&
           (in_row.of(address).is_varying() ||
            std::abs(in_row.of(address).stride) >= cache_line_bytes);
  });
}

/// A group that suits the region's column accesses, if it has any.
std::optional<lane_group> square_for_columns(llvm::Function& region, const shape_analysis& in_row,
                                             const shape_analysis& in_column, unsigned row,
                                             unsigned rows, const instruction_set& processor) {
  // Each row is another copy of the code.
  constexpr unsigned side = 4, most_instructions = 256;
  // Tile memory stays in the cache, so there a strip may be wider.
  const unsigned strip = column_strip * (runs_down_columns(region, in_row, in_column) ? 1 : 2);
  const lane_group square{lanes_in_row(row, strip, processor), side};
  if (square.row_lanes < side || rows % side != 0 ||
      region.getInstructionCount() > most_instructions ||
      llvm::none_of(llvm::instructions(region), [&](llvm::Instruction& access) {
        return is_column_access(access, in_row, in_column);
      }))
    return std::nullopt;
  return square;
}

} // namespace

unsigned choose_lanes(llvm::Function& region, unsigned row, const instruction_set& processor) {
  region_analysis analysis(region);
  const control_flow& flow = analysis.flow;
  const shape_analysis& shapes = analysis.shapes;
  const unsigned registers = registers_that_fit(
      flow, shapes,
      registers_for_row_walks(analysis).value_or(waits_for_results(flow, shapes) ? 4 : 2),
      processor);
  const unsigned wanted = std::clamp(lanes_within_periods(region, shapes), processor.register_lanes,
                                     processor.register_lanes * registers);
  const unsigned lanes = lanes_in_row(row, wanted, processor);
  return lanes >= 4 ? lanes : 1;
}

std::optional<lane_group> choose_block(llvm::Function& region, unsigned row, unsigned rows,
                                       const instruction_set& processor) {
  const control_flow flow(region);
  const shape_analysis in_row = analyse_lanes(region, flow);
  const shape_analysis shapes = analyse_lanes(region, flow, true);
  const auto loops = flow.loops().getLoopsInPreorder();
  const bool can_span_rows = spans_rows_well(region, in_row, shapes);
  if (loops.empty() && rows > 1) {
    const shape_analysis in_column = analyse_columns(region, flow);
    if (const auto square = square_for_columns(region, in_row, in_column, row, rows, processor);
        square && can_span_rows)
      return square;
    if (row >= column_strip && runs_down_columns(region, in_row, in_column))
      return lane_group{column_strip, 1};
  }
  if (!can_span_rows || llvm::any_of(loops, [&](const llvm::Loop* loop) {
        return shapes.diverges(loop) != in_row.diverges(loop);
      }))
    return std::nullopt;

  const bool shares_loads = rows_share_loads(region, flow, shapes);
  const bool diverges =
      llvm::any_of(loops, [&](const llvm::Loop* loop) { return shapes.diverges(loop); });
  const unsigned registers = registers_that_fit(flow, shapes,
                                                shares_loads && !diverges         ? 8
                                                : waits_for_results(flow, shapes) ? 4
                                                                                  : 1,
                                                processor);
  const unsigned lanes = registers * processor.register_lanes;
  const unsigned wanted_in_row =
      shares_loads || diverges ? std::max(lanes / 4, processor.register_lanes) : lanes;
  constexpr unsigned most_rows = 8;
  lane_group block;
  block.row_lanes = lanes_in_row(row, wanted_in_row, processor);
  block.rows = llvm::MinAlign(rows, std::min(most_rows, lanes / block.row_lanes));
  return block.rows > 1 && block.row_lanes >= 4 ? std::optional(block) : std::nullopt;
}

} // namespace hcamp::compiler::cpu
