#include "targets/cpu/emit/row_code.h"

#include "ir/llvm_passes.h"
#include "ir/remarks.h"
#include "targets/cpu/borders/interior.h"
#include "targets/cpu/memory/index_pattern.h"
#include "targets/cpu/memory/prefetching.h"
#include "targets/cpu/memory/turn_taking.h"
#include "targets/cpu/plan/scalar_choice.h"
#include "targets/cpu/plan/vector_width.h"
#include "targets/cpu/prepare/tested_loads.h"
#include "targets/cpu/regions/row_bounds.h"
#include "targets/cpu/regions/steering.h"
#include "targets/cpu/thread/thread_function.h"
#include "targets/cpu/widen/column_access.h"
#include "targets/cpu/widen/predication.h"
#include "targets/cpu/widen/widen.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler::cpu {
namespace {

unsigned likely_length(const kernel_interface& interface, unsigned axis) {
  constexpr unsigned usual_tile_side = 16;
  if (axis >= interface.rank)
    return 1;
  if (interface.has_fixed_tile())
    return interface.tile[axis];
  return interface.is_tiled() && interface.rank > 1 ? usual_tile_side : most_lanes;
}

/// Without a loop, guards on the thread's place fold away, and tile memory may stay in registers.
unsigned groups_to_unroll(llvm::Function& region, unsigned groups) {
  constexpr unsigned most_instructions = 512;
  return groups == 1 || (groups * region.getInstructionCount() <= most_instructions &&
                         control_flow(region).loops().empty())
             ? groups
             : 0;
}

enum class patterns : std::uint8_t { none, simple, costly };

patterns index_patterns_of(llvm::Function& region) {
  const control_flow flow(region);
  const shape_analysis shapes = analyse_lanes(region, flow);
  patterns found = patterns::none;
  for (const llvm::Instruction& access : llvm::instructions(region))
    if (const std::optional<index_pattern> pattern = find_index_pattern(access, shapes)) {
      if (pattern->in_block == nullptr || has_mixed_lanes(*access.getParent(), shapes))
        return patterns::costly;
      found = patterns::simple;
    }
  return found;
}

row_code make_versions(llvm::Function& region, bool has_own_slots,
                       const kernel_interface& interface, const instruction_set& processor,
                       bool reports) {
  row_code code;
  code.full = &region;
  code.runs_once = has_own_slots && only_steers(region);
  if (code.runs_once || processor.target == HCAMP_TARGET_SCALAR)
    return code;
  const row_bound bound = interface.is_tiled() ? find_row_bound(region) : row_bound();
  code.bound = bound.evaluate;
  if (const std::optional<llvm::StringRef> reason = reason_to_stay_scalar(region)) {
    code.reason_for_scalar = *reason;
    branch_around_tested_loads(region);
    return code;
  }

  std::optional<unsigned> row;
  if (interface.has_fixed_tile() && (bound.evaluate == nullptr || bound.constant))
    row = std::clamp<unsigned>(bound.constant.value_or(interface.tile[0]), 1, interface.tile[0]);
  const unsigned likely_row = row.value_or(likely_length(interface, 0));
  code.lanes = choose_lanes(region, likely_row, processor);
  const bool has_rest = !row || *row % code.lanes != 0;
  // The baseline's code is for old machines, and is kept quick to compile.
  const bool is_tuned = processor.has_masked_access;
  // Each unrolled group would compute a costly pattern's permutations anew.
  const patterns pattern = interface.is_tiled() ? index_patterns_of(region) : patterns::none;
  if (is_tuned && !has_rest && (pattern != patterns::costly || *row == code.lanes))
    code.unrolled_groups = groups_to_unroll(region, *row / code.lanes);
  if (code.lanes == 1)
    return code;

  if (is_tuned && !interface.is_tiled() && interface.rank > 1) {
    code.longest_narrow_row = longest_scalar_row(region);
    if (llvm::ValueToValueMapTy twins; code.longest_narrow_row != 0)
      code.narrow = llvm::CloneFunction(&region, twins);
  }
  if (is_tuned) {
    const auto block =
        bound.evaluate != nullptr
            ? std::nullopt
            : choose_block(region, likely_row, likely_length(interface, 1), processor);
    code.takes_turns =
        !block && code.lanes >= processor.register_lanes && (!row || *row >= 2 * code.lanes) &&
        (has_own_slots || region.getArg(thread_slot)->use_empty()) && mark_loop_for_turns(region);
    if (!code.takes_turns)
      prefetch_in_loops(region);
    if (interface.is_tiled() && interface.rank > 1)
      prefetch_next_tile(region);
    if (block) {
      code.block_group = *block;
      mark_column_accesses(region);
      if (!interface.is_tiled())
        prefetch_next_strip(region, block->row_lanes);
      code.block =
          widen(region, {.group = *block, .reports = std::exchange(reports, false)}, processor);
      code.unrolled_groups = 0;
      if (row && *row % block->row_lanes == 0) {
        code.full = nullptr;
        return code;
      }
    } else if (!interface.is_tiled()) {
      code.stream = plan_streaming(region);
      prefetch_along_row(region);
      if (!code.takes_turns)
        prefetch_after_loops(region);
    } else if (interface.rank == 1) {
      prefetch_along_row(region);
    }
  }

  // In a tile's short row or an index pattern most groups are on a border, and mask registers are
  // cheap to test.
  const bool is_unrolled = code.unrolled_groups != 0;
  const bool has_interior =
      !interface.is_tiled() || (pattern == patterns::none && likely_row >= 4 * code.lanes &&
                                (is_unrolled || !processor.has_mask_registers));
  interior inside = is_tuned && has_interior ? find_interior(region) : interior();
  // An unrolled row is inside as a whole or not at all, which must differ between tiles to pay.
  if (is_unrolled && inside.length != nullptr && inside.length->getArg(tile_x)->use_empty())
    inside = interior();
  code.interior = inside.length;
  code.full =
      widen(region, {.group = {code.lanes}, .known = inside.shapes, .reports = reports}, processor);
  remove_turn_marks(region);
  // One register at a time, as in `rest`, would leave a loop waiting for its own results.
  if (code.interior != nullptr && (is_unrolled || !control_flow(region).loops().empty()))
    code.border = widen(region, {.group = {code.lanes}}, processor);
  if (is_unrolled || (!has_rest && code.block == nullptr && code.interior == nullptr))
    return code;
  code.rest = &region;
  if (processor.has_masked_access) {
    code.rest_lanes = std::min(code.lanes, processor.register_lanes);
    code.rest = widen(region, {.group = {code.rest_lanes}, .is_partial = true}, processor);
  }
  return code;
}

void report_row_code(const llvm::Function& region, bool follows_barrier, const row_code& code,
                     const instruction_set& processor) {
  const llvm::StringRef subject = follows_barrier ? "after a barrier, the kernel" : "the kernel";
  if (!code.reason_for_scalar.empty())
    return remark_on(region, follows_barrier, verdict::missed,
                     subject + " runs one thread at a time: " + code.reason_for_scalar);
  const auto [in_row, rows] = code.block != nullptr ? code.block_group : lane_group{code.lanes};
  const std::string threads = (rows > 1 ? std::to_string(rows) + " rows of " : "") +
                              (in_row > 1 ? std::to_string(in_row) + " threads" : "one thread");
  const llvm::StringRef order = code.takes_turns ? ", in groups that take turns at its loop"
                                : code.block != nullptr && rows == 1 ? ", column by column"
                                                                     : "";
  remark_on(region, follows_barrier, verdict::passed,
            subject + " runs " + threads + " at a time on " + processor.machine->getTargetCPU() +
                order + (code.bound != nullptr ? ", and skips those that its guard excludes" : ""));
}

} // namespace

std::vector<row_code> make_row_code(llvm::ArrayRef<llvm::Function*> regions,
                                    const kernel_interface& interface,
                                    const instruction_set& processor, bool reports) {
  std::vector<row_code> rows;
  for (llvm::Function* region : regions) {
    rows.push_back(make_versions(*region, regions.size() > 1, interface, processor, reports));
    if (reports && !rows.back().runs_once)
      report_row_code(*region, rows.size() > 1, rows.back(), processor);
  }
  if (llvm::any_of(rows, std::mem_fn(&row_code::takes_turns)))
    run_passes(*regions.front()->getParent(), "function(sroa,adce,simplifycfg,loop-simplify)");
  for (const row_code& code : rows)
    if (code.takes_turns)
      take_turns(*code.full, code.lanes);
  return rows;
}

} // namespace hcamp::compiler::cpu
