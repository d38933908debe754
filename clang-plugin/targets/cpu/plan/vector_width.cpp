#include "targets/cpu/plan/vector_width.h"

#include "ir/passes.h"
#include "targets/cpu/memory/records.h"
#include "targets/cpu/plan/estimate.h"

#include <llvm/ADT/SetVector.h>

namespace hcamp::compiler::cpu {
namespace {

/// A cache line of floats. Each lane has a line of its own in use, so more would crowd the cache.
constexpr unsigned column_strip = 16;

/// Roughly the registers that the loop's varying values take at one register's width.
unsigned register_pressure(const llvm::Loop& loop, const shape_analysis& shapes, bool has_panel) {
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
  // An input can stay in memory at little cost, and a panel needs no addresses.
  return carried + (has_panel ? 0 : read_only / 2);
}

unsigned registers_that_fit(const control_flow& flow, const shape_analysis& shapes, bool has_panel,
                            unsigned wanted, const instruction_set& processor) {
  for (const llvm::Loop* loop : flow.loops().getLoopsInPreorder())
    while (loop->isInnermost() && wanted > 1 &&
           wanted * register_pressure(*loop, shapes, has_panel) > processor.registers * 3 / 4)
      wanted /= 2;
  return wanted;
}

/// Whether the processor cannot look ahead to the next group of lanes: past a loop, or past a long
/// chain of floating-point operations.
bool waits_for_results(const region_analysis& analysis, const cost_table& costs) {
  if (!analysis.loops().empty())
    return true;
  const double long_chain = 24 * costs.float_latency;
  llvm::DenseMap<const llvm::Value*, double> waits;
  for (const llvm::BasicBlock* block : analysis.flow.order())
    for (const llvm::Instruction& step : *block) {
      // A group updates a counter once.
      if (llvm::isa<llvm::AtomicRMWInst>(step) && analysis.address_shape(step).is_uniform())
        return true;
      double wait = 0;
      for (const llvm::Value* operand : step.operands())
        wait = std::max(wait, waits.lookup(operand));
      if (analysis.shapes.of(&step).is_varying() && step.getType()->isFloatingPointTy())
        wait += latency_of(step, costs);
      if (wait >= long_chain)
        return true;
      waits[&step] = wait;
    }
  return false;
}

/// The registers of lanes for a region in which each thread walks along a row of its own, far from
/// its neighbours'. More rows at once would push each other out of the cache.
std::optional<unsigned> registers_for_row_walks(const region_analysis& analysis) {
  llvm::SmallPtrSet<const llvm::Loop*, 4> walking, writing;
  for (const access& each : analysis.accesses()) {
    const std::int64_t step = std::abs(region_analysis::constant(each.likely_step).value_or(0));
    if (walks_distant_row(*each.instruction) ||
        (each.is_global && are_rows_distant(each.along_row) && step != 0 &&
         step < cache_line_bytes))
      walking.insert(each.loop);
    if (each.writes())
      writing.insert(each.loop);
  }
  std::optional<unsigned> registers;
  for (const llvm::Loop* loop : analysis.loops().getLoopsInPreorder()) {
    const llvm::Loop* walk = loop;
    while (walk != nullptr && !walking.contains(walk))
      walk = walk->getParentLoop();
    // A loop apart from any walk tends to be the long one, unless it merely fills something.
    if (walk == nullptr && loop->isInnermost() && !(loop->isOutermost() && writing.contains(loop)))
      return std::nullopt;
    // With one register, a function's long chain of steps would wait for its own results.
    const bool calls_math = llvm::any_of(loop->blocks(), [](const llvm::BasicBlock* block) {
      return llvm::any_of(*block, is_math_call);
    });
    if (walk == loop)
      registers = std::min(registers.value_or(2), calls_math ? 2U : 1U);
  }
  return registers;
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
unsigned lanes_within_periods(const region_analysis& analysis) {
  const shape_analysis& shapes = analysis.shapes;
  llvm::SetVector<const llvm::Value*> guesses;
  for (const access& each : analysis.accesses())
    guesses.insert(each.address);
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
bool spans_rows_well(const region_analysis& analysis) {
  return llvm::all_of(analysis.accesses(), [&](const access& each) {
    const shape across_rows = analysis.across_rows().of(each.address);
    if (across_rows == each.along_row)
      return !across_rows.is_varying() || !each.pattern;
    return !across_rows.is_varying() &&
           (!each.along_row.is_uniform() || !each.writes() ||
            llvm::getUnderlyingObject(each.address) == analysis.function.getArg(kept_after));
  });
}

/// Whether a good part of the work is loading vectors that are the same for every row.
bool rows_share_loads(const region_analysis& analysis) {
  constexpr unsigned most_instructions_a_load = 24, fewest_outside_loops = 4;
  llvm::DenseMap<const llvm::Loop*, unsigned> in_loop;
  unsigned loads = 0;
  for (const access& each : analysis.accesses())
    if (!each.writes() && each.along_row.stride != 0 &&
        analysis.down_columns().of(each.address).is_uniform()) {
      ++in_loop[each.loop];
      ++loads;
    }
  for (const auto& [loop, count] : in_loop)
    if (loop != nullptr && loop->isInnermost() &&
        count * most_instructions_a_load >= instruction_count(*loop))
      return true;
  return loads >= fewest_outside_loops &&
         loads * most_instructions_a_load >= analysis.function.getInstructionCount();
}

/// Whether the threads of a column, and not those of a row, share cache lines of some view.
bool runs_down_columns(const region_analysis& analysis) {
  return llvm::any_of(analysis.accesses(), [&](const access& each) {
    return each.view && shares_lines(analysis.down_columns().of(each.address)) &&
           are_rows_distant(each.along_row);
  });
}

/// A group that suits the region's column accesses, if it has any.
std::optional<lane_group> square_for_columns(const region_analysis& analysis, unsigned row,
                                             unsigned rows, const instruction_set& processor) {
  // Each row is another copy of the code.
  constexpr unsigned side = 4, most_instructions = 256;
  // Tile memory stays in the cache, so there a strip may be wider.
  const unsigned strip = column_strip * (runs_down_columns(analysis) ? 1 : 2);
  const lane_group square{lanes_in_row(row, strip, processor), side};
  if (square.row_lanes < side || rows % side != 0 ||
      analysis.function.getInstructionCount() > most_instructions ||
      llvm::none_of(analysis.accesses(),
                    [&](const access& each) { return analysis.is_transposed(each); }))
    return std::nullopt;
  return square;
}

} // namespace

unsigned choose_lanes(const region_analysis& analysis, const region_analysis& with_borders,
                      unsigned row, const instruction_set& processor) {
  // It takes four registers of lanes to fill one with bytes.
  const bool moves_bytes = llvm::any_of(analysis.accesses(), [](const access& each) {
    return each.view && each.bytes == 1 && each.along_row.stride != 0;
  });
  const unsigned usual = moves_bytes || waits_for_results(analysis, processor.costs) ? 4 : 2;
  const unsigned registers =
      registers_that_fit(analysis.flow, analysis.shapes, false,
                         registers_for_row_walks(analysis).value_or(usual), processor);
  const unsigned wanted = std::clamp(lanes_within_periods(with_borders), processor.register_lanes,
                                     processor.register_lanes * registers);
  const unsigned lanes = lanes_in_row(row, wanted, processor);
  return lanes >= 4 ? lanes : 1;
}

std::optional<lane_group> choose_block(const region_analysis& analysis, unsigned row, unsigned rows,
                                       bool has_panel, const instruction_set& processor) {
  if (rows == 1)
    return std::nullopt;
  const control_flow& flow = analysis.flow;
  const shape_analysis& in_row = analysis.shapes;
  const shape_analysis& shapes = analysis.across_rows();
  const auto loops = flow.loops().getLoopsInPreorder();
  const bool can_span_rows = spans_rows_well(analysis);
  if (loops.empty() && is_enabled(pass::column_blocks)) {
    if (const auto square = square_for_columns(analysis, row, rows, processor);
        square && can_span_rows)
      return square;
    if (row >= column_strip && runs_down_columns(analysis))
      return lane_group{column_strip, 1};
  }
  if (!can_span_rows || !is_enabled(pass::row_blocks) ||
      llvm::any_of(loops, [&](const llvm::Loop* loop) {
        return shapes.diverges(loop) != in_row.diverges(loop);
      }))
    return std::nullopt;

  const bool shares_loads = has_panel || rows_share_loads(analysis);
  const bool diverges =
      llvm::any_of(loops, [&](const llvm::Loop* loop) { return shapes.diverges(loop); });
  // The threads' own locals have room for one group.
  const bool is_double = has_panel && analysis.function.getArg(thread_slot)->use_empty();
  const unsigned wanted = is_double && processor.registers > 16          ? 16
                          : shares_loads && !diverges                    ? 8
                          : waits_for_results(analysis, processor.costs) ? 4
                                                                         : 1;
  const unsigned registers = registers_that_fit(flow, shapes, has_panel, wanted, processor);
  const unsigned lanes = registers * processor.register_lanes;
  const unsigned wanted_in_row =
      shares_loads || diverges
          ? std::clamp(lanes / 4, processor.register_lanes, 2 * processor.register_lanes)
          : lanes;
  constexpr unsigned most_rows = 8;
  lane_group block;
  block.row_lanes = lanes_in_row(row, wanted_in_row, processor);
  block.rows = llvm::MinAlign(rows, std::min(most_rows, lanes / block.row_lanes));
  return block.rows > 1 && block.row_lanes >= 4 ? std::optional(block) : std::nullopt;
}

} // namespace hcamp::compiler::cpu
