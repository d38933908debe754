#include "targets/cpu/plan/row_walks.h"

#include "lowering/math_functions.h"
#include "targets/cpu/memory/record_loops.h"

#include <llvm/IR/InstIterator.h>

#include <cmath>

namespace hcamp::compiler::cpu {
namespace {

/// Of a loop's own blocks, without those of the loops within it.
struct loop_summary {
  bool walks() const { return is_unrolled || single_loads + single_stores != 0; }

  unsigned work = 0;
  unsigned single_loads = 0;
  unsigned single_stores = 0;
  unsigned scatters = 0; ///< Other stores that take place lane by lane in every iteration.
  bool gains_from_neighbours = false;
  bool is_unrolled = false;
  bool writes = false;
  bool calls_math = false;
};

bool is_math_call(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && find_math_function(*call->getCalledFunction());
}

bool walks_singly(llvm::Instruction& access, region_analysis& analysis) {
  if (!is_plain_access(access) || !may_be_global(llvm::getLoadStorePointerOperand(&access)) ||
      !are_rows_distant(analysis.address_shape(access)))
    return false;
  const std::int64_t step =
      region_analysis::constant(analysis.likely_step_in_loop(access)).value_or(0);
  return step != 0 && std::abs(step) < cache_line_bytes;
}

/// Also if only range tests come between.
bool starts_loop(const llvm::BasicBlock* block, const control_flow& flow) {
  while (!flow.loops().isLoopHeader(block)) {
    block = flow.scope_of(block);
    if (!ranges::is_range_test(*block->getTerminator()))
      return false;
  }
  return true;
}

loop_summary summarise(const llvm::Loop& loop, region_analysis& analysis) {
  loop_summary summary;
  summary.is_unrolled = llvm::any_of(*loop.getHeader(), walks_distant_row);
  for (llvm::BasicBlock* block : loop.blocks()) {
    if (analysis.flow.loop_of(block) != &loop)
      continue;
    for (llvm::Instruction& instruction : *block) {
      summary.work += work_of(instruction);
      summary.writes |= instruction.mayWriteToMemory();
      summary.calls_math |= is_math_call(instruction);
      if (!is_plain_access(instruction) || walks_distant_row(instruction))
        continue;
      const shape address = analysis.address_shape(instruction);
      summary.gains_from_neighbours |=
          shares_lines(address) && view_of(llvm::getLoadStorePointerOperand(&instruction));
      if (!summary.is_unrolled && walks_singly(instruction, analysis))
        ++(instruction.mayWriteToMemory() ? summary.single_stores : summary.single_loads);
      else if (instruction.mayWriteToMemory() && address.is_varying() &&
               starts_loop(block, analysis.flow))
        ++summary.scatters;
    }
  }
  return summary;
}

/// A loop apart from any walk tends to be the long one, unless it merely fills or copies something.
bool outweighs_walks(const llvm::Loop& loop, region_analysis& analysis) {
  if (!loop.isInnermost() || (loop.isOutermost() && summarise(loop, analysis).writes))
    return false;
  for (const llvm::Loop* level = &loop; level != nullptr; level = level->getParentLoop())
    if (summarise(*level, analysis).walks())
      return false;
  return true;
}

bool is_slower_side_by_side(const llvm::Loop& loop, const loop_summary& summary,
                            region_analysis& analysis) {
  constexpr unsigned load_cost = 8, store_cost = 16;
  if (!summary.walks() || summary.gains_from_neighbours)
    return false;
  if (const unsigned stores = summary.single_stores + summary.scatters; stores != 0)
    return summary.single_loads * load_cost + stores * store_cost > summary.work;
  // In a search, each gather waits for the verdict on the one before.
  const bool searches =
      analysis.shapes.diverges(&loop) && !analysis.evolution().hasLoopInvariantBackedgeTakenCount(
                                             analysis.loops().getLoopFor(loop.getHeader()));
  return searches && summary.single_loads * 2 * load_cost > summary.work;
}

} // namespace

unsigned work_of(const llvm::Instruction& instruction) {
  constexpr unsigned in_function = 24;
  return is_math_call(instruction) ? in_function : ranges::is_range_test(instruction) ? 0 : 1;
}

double likely_runs(const llvm::Loop& loop) {
  constexpr double likely_iterations = 8;
  const bool is_unrolled = llvm::any_of(*loop.getHeader(), walks_distant_row);
  return std::pow(likely_iterations, loop.getLoopDepth() - (is_unrolled ? 1 : 0));
}

bool mostly_scatters_along_rows(llvm::Function& region, region_analysis& analysis) {
  double all = 0;
  double scattering = 0;
  for (const llvm::Instruction& instruction : llvm::instructions(region))
    all += work_of(instruction);
  for (const llvm::Loop* loop : analysis.flow.loops().getLoopsInPreorder()) {
    if (outweighs_walks(*loop, analysis))
      return false;
    const loop_summary summary = summarise(*loop, analysis);
    all += likely_runs(*loop) * summary.work;
    if (loop->isInnermost() && is_slower_side_by_side(*loop, summary, analysis))
      scattering += likely_runs(*loop) * summary.work;
  }
  return 2 * scattering > all;
}

std::optional<unsigned> registers_for_row_walks(region_analysis& analysis) {
  std::optional<unsigned> registers;
  for (const llvm::Loop* loop : analysis.flow.loops().getLoopsInPreorder()) {
    if (outweighs_walks(*loop, analysis))
      return std::nullopt;
    // With one register, a function's long chain of steps would wait for its own results.
    if (const loop_summary summary = summarise(*loop, analysis); summary.walks())
      registers = std::min(registers.value_or(2), summary.calls_math ? 2U : 1U);
  }
  return registers;
}

} // namespace hcamp::compiler::cpu
