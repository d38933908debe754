#include "targets/cpu/emit/row_code.h"

#include "ir/llvm_passes.h"
#include "ranges/tested_loads.h"
#include "targets/cpu/memory/own_loops.h"
#include "targets/cpu/memory/turn_taking.h"
#include "targets/cpu/widen/transposition.h"
#include "targets/cpu/widen/widen.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler::cpu {

row_code make_row_code(region_plan plan, region_analysis& analysis,
                       const kernel_interface& interface, const instruction_set& processor,
                       std::uint64_t panel_offset, bool reports) {
  llvm::Function& region = analysis.function;
  row_code code;
  code.full = &region;
  if (plan.vectorises_loops)
    start_sums_at_zero(analysis);
  else if (!plan.reason_for_scalar.empty())
    ranges::branch_around_tested_loads(region);
  if (plan.wavefronts) {
    add_prefetches(plan.prefetches, analysis);
    code.full = run_by_wavefronts(region, *plan.wavefronts, interface, processor, reports);
  } else if (plan.lanes > 1) {
    const auto widen_as = [&](region_analysis& version, widening request) {
      request.reports = std::exchange(reports, false);
      return widen(version.function, request, processor);
    };
    region_analysis& usual = plan.inside ? *plan.inside : analysis;
    if (llvm::ValueToValueMapTy twins; plan.longest_narrow_row != 0)
      code.narrow = llvm::CloneFunction(&region, twins);
    if (plan.block)
      mark_column_accesses(analysis);

    mark_streamed_stores(plan.stream);
    if (plan.stream.aligned != nullptr)
      code.lead = make_lead(*plan.stream.aligned);

    add_prefetches(plan.prefetches, usual);
    const bool has_panel = !plan.panel.loads.empty();
    const bool reports_panel = has_panel && std::exchange(reports, false);
    if (plan.block && !has_panel)
      code.block = widen_as(analysis, {.group = *plan.block});
    llvm::CallInst* const mark = plan.turns != nullptr ? mark_for_turns(*plan.turns) : nullptr;
    code.full = plan.has_full_groups ? widen_as(usual, {.group = {plan.lanes}}) : nullptr;
    if (mark != nullptr) {
      mark->eraseFromParent();
      take_turns(*code.full, plan.lanes);
    }
    if (plan.has_inner_rest)
      code.inner_rest = widen_as(usual, {.group = {plan.lanes}, .is_partial = true});
    if (plan.rest_lanes != 0)
      code.rest = plan.rest_lanes == 1
                      ? &region
                      : widen_as(analysis, {.group = {plan.rest_lanes},
                                            .is_partial = true,
                                            .is_at_border = !interface.is_tiled() &&
                                                            analysis.loops().empty() &&
                                                            !plan.has_border_groups});
    add_prefetches(plan.border_prefetches, analysis);
    if (plan.has_border_groups)
      code.border = widen_as(analysis, {.group = {plan.lanes}});
    if (has_panel) {
      const auto [filler, reader] =
          make_panel_versions(region, plan.panel, panel_offset, plan.block->row_lanes);
      code.panel_offset = panel_offset;
      code.panel_filler =
          widen(*filler, {.group = {plan.block->row_lanes}, .is_partial = true}, processor);
      code.block = widen(*reader, {.group = *plan.block, .reports = reports_panel}, processor);
      code.block_rest = widen(*reader, {.group = *plan.block, .is_partial = true}, processor);
    }
  }
  plan.inside.reset();
  code.plan = std::move(plan);
  return code;
}

} // namespace hcamp::compiler::cpu
