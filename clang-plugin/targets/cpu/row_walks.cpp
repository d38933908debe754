#include "targets/cpu/row_walks.h"

#include "lowering/math_functions.h"
#include "targets/cpu/record_loops.h"

#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::cpu {
namespace {

/// Of a loop's own blocks, without those of the loops within it.
struct loop_summary {
  bool walks() const { return is_unrolled || single_loads + single_stores != 0; }

  unsigned work = 0;
  unsigned single_loads = 0;
  unsigned single_stores = 0;
  bool is_unrolled = false;
  bool writes = false;
  bool calls_math = false;
};

bool is_math_call(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && find_math_function(*call->getCalledFunction());
}

/// In instructions of scalar code.
unsigned work_of(const llvm::Instruction& instruction) {
  constexpr unsigned in_function = 24;
  return is_math_call(instruction) ? in_function : 1;
}

bool walks_singly(llvm::Instruction& access, region_analysis& analysis) {
  if (!is_plain_access(access) || !may_be_global(llvm::getLoadStorePointerOperand(&access)) ||
      !are_rows_distant(analysis.address_shape(access)))
    return false;
  const std::int64_t step =
      region_analysis::constant(analysis.likely_step_in_loop(access)).value_or(0);
  return step != 0 && std::abs(step) < cache_line_bytes;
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
      if (!summary.is_unrolled && walks_singly(instruction, analysis))
        ++(instruction.mayWriteToMemory() ? summary.single_stores : summary.single_loads);
    }
  }
  return summary;
}

/// Whether the loop only computes, apart from any walk. Such a loop tends to be the long one.
bool only_computes(const llvm::Loop& loop, region_analysis& analysis) {
  if (!loop.isInnermost() || summarise(loop, analysis).writes)
    return false;
  for (const llvm::Loop* level = &loop; level != nullptr; level = level->getParentLoop())
    if (summarise(*level, analysis).walks())
      return false;
  return true;
}

} // namespace

bool mostly_scatters_along_rows(llvm::Function& region, region_analysis& analysis) {
  constexpr unsigned load_cost = 8, store_cost = 16, likely_iterations = 8;
  unsigned in_loops = 0;
  unsigned scattering = 0;
  for (const llvm::Loop* loop : analysis.flow.loops().getLoopsInPreorder()) {
    if (!loop->isInnermost())
      continue;
    const loop_summary summary = summarise(*loop, analysis);
    if (!summary.walks())
      return false;
    in_loops += summary.work;
    if (summary.single_stores != 0 &&
        summary.single_loads * load_cost + summary.single_stores * store_cost > summary.work)
      scattering += summary.work;
  }
  unsigned everywhere = 0;
  for (const llvm::Instruction& instruction : llvm::instructions(region))
    everywhere += work_of(instruction);
  return 2 * scattering > in_loops && likely_iterations * scattering > everywhere;
}

std::optional<unsigned> registers_for_row_walks(region_analysis& analysis) {
  std::optional<unsigned> registers;
  for (const llvm::Loop* loop : analysis.flow.loops().getLoopsInPreorder()) {
    if (only_computes(*loop, analysis))
      return std::nullopt;
    // With one register, a function's long chain of steps would wait for its own results.
    if (const loop_summary summary = summarise(*loop, analysis);
        summary.is_unrolled || summary.single_stores != 0)
      registers = std::min(registers.value_or(2), summary.calls_math ? 2U : 1U);
  }
  return registers;
}

} // namespace hcamp::compiler::cpu
