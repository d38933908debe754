#include "targets/cpu/version.h"

#include "ir/effort.h"
#include "ir/llvm_passes.h"
#include "ir/passes.h"
#include "ir/remarks.h"
#include "lowering/division.h"
#include "targets/cpu/across/tile_groups.h"
#include "targets/cpu/atomics/locks.h"
#include "targets/cpu/emit/thread_loops.h"
#include "targets/cpu/finish/blended_stores.h"
#include "targets/cpu/finish/mask_promotion.h"
#include "targets/cpu/finish/scratch_objects.h"
#include "targets/cpu/finish/tiles_in_registers.h"
#include "targets/cpu/finish/whole_loads.h"
#include "targets/cpu/memory/turn_taking.h"
#include "targets/cpu/widen/scalar_math.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler::cpu {
namespace {

/// Shorter than LLVM's default pipeline, which would repeat what flattening has done.
std::string optimisation(llvm::ArrayRef<row_code> rows) {
  // Where threads run one at a time between barriers, each repeats the tile's choice of the next.
  const bool copies_loops = rows.size() > 1 && llvm::any_of(rows, [](const row_code& code) {
                              return !code.plan.reason_for_scalar.empty();
                            });
  const bool vectorises =
      llvm::any_of(rows, [](const row_code& code) { return code.plan.vectorises_loops; });
  return std::string("function(sroa,early-cse<memssa>,adce,simplifycfg,sroa,instcombine,sccp,"
                     "jump-threading,simplifycfg,loop-mssa(loop-rotate,licm<allowspeculation>,") +
         (copies_loops ? "simple-loop-unswitch<nontrivial>)," : "simple-loop-unswitch),") +
         "instcombine,loop(indvars,loop-deletion),gvn,dse,adce," +
         (vectorises ? "loop-unroll<O2;no-peeling;no-runtime;no-partial>,instcombine,reassociate,"
                       "loop-vectorize,slp-vectorizer,"
                     : "") +
         "loop-unroll<O2;no-peeling>,"
         "instcombine,loop-mssa(licm<allowspeculation>),simplifycfg,sink,div-rem-pairs)";
}

row_code plan_and_widen(llvm::Function& region, const region_set& regions,
                        const kernel_interface& interface, const instruction_set& processor,
                        std::uint64_t panel_offset, bool reports) {
  if (current_effort() == effort::least)
    return {.plan = {}, .full = &region};
  region_analysis analysis(region);
  region_plan plan = plan_region(analysis, regions.regions.size() > 1, interface, processor);
  if (is_printed(pass::plan) && processor.target != HCAMP_TARGET_SCALAR)
    llvm::errs() << "; " << region.getName() << ' ' << describe(plan, processor) << '\n' << plan;
  const bool follows_barrier = &region != regions.regions.front();
  if (reports && !plan.runs_once)
    remark_on(region, follows_barrier,
              plan.reason_for_scalar.empty() ? verdict::passed : verdict::missed,
              (follows_barrier ? "after a barrier, the kernel " : "the kernel ") +
                  describe(plan, processor));
  return make_row_code(std::move(plan), analysis, interface, processor, panel_offset, reports);
}

} // namespace

image compile_version(const split_kernel& split, const instruction_set& processor, bool optimises,
                      bool reports) {
  const kernel_interface& interface = split.interface;
  const scratch_layout& scratch = split.scratch;
  region_set regions = split.regions;
  launch_axes axes = split.axes;
  image result;
  result.target = processor.target;
  llvm::ValueToValueMapTy twins;
  result.code = llvm::CloneModule(*split.module, twins);
  for (llvm::Function*& region : regions.regions)
    region = llvm::cast<llvm::Function>(twins[region]);
  if (axes.row_length != nullptr)
    axes.row_length = llvm::cast<llvm::Function>(twins[axes.row_length]);
  llvm::Module& module = *result.code;
  std::vector<row_code> rows;
  run(pass::widen, module, [&] {
    for (llvm::Function* region : regions.regions)
      rows.push_back(
          plan_and_widen(*region, regions, interface, processor, scratch.bytes(), reports));
    let_groups_take_turns(module, rows);
  });
  for (const row_code& code : rows)
    result.lanes = std::max(result.lanes, code.plan.turns ? threads_in_turns : code.plan.lanes);
  llvm::Function* entry = nullptr;
  result.scratch_bytes = scratch.bytes() + (rows.front().panel_filler != nullptr ? panel_bytes : 0);
  run(pass::across_tiles, module, [&] {
    entry = build_entry_for_groups(regions, rows, scratch, interface, processor, reports, result);
  });
  if (entry == nullptr)
    run(pass::thread_loops, module,
        [&] { entry = build_entry(regions, rows, interface, axes, processor); });
  for (llvm::Function& function : *result.code) {
    if (function.isDeclaration())
      continue;
    processor.apply_to(function);
    avoid_locks(function);
    match_scalar_math(function, processor);
    wrap_overflowing_quotients(function);
    function.setNotConvergent();
    if (&function != entry)
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
    if (&function != entry && current_effort() == effort::full)
      function.addFnAttr(llvm::Attribute::AlwaysInline);
    else if (effort_on(function) >= (&function == entry ? effort::reduced : effort::least))
      hurry_code_generation(function);
  }
  entry->setName(
      split.module->getName() + "." +
      (processor.target == HCAMP_TARGET_SCALAR ? "scalar" : processor.machine->getTargetCPU()));
  result.entry = entry->getName();

  run_passes(*result.code, "always-inline,globaldce");
  if (optimises)
    with_scratch_as_locals(*entry, scratch, [&] {
      run(pass::optimise, module,
          [&] { run_passes(module, optimisation(rows), processor.machine.get()); });
      if (processor.has_masked_access && rows.size() > 1)
        run(pass::tiles_in_registers, module, [&] { keep_tiles_in_registers(*entry, processor); });
    });
  if (processor.target == HCAMP_TARGET_SCALAR)
    return result;
  run(pass::whole_loads, module, [&] { unmask_scratch_loads(*entry, result.scratch_bytes); });
  if (!processor.has_mask_registers) {
    run(pass::blended_stores, module, [&] { blend_scratch_stores(*entry, result.scratch_bytes); });
    run(pass::mask_promotion, module, [&] { promote_masks(*entry, processor.register_lanes); });
  }
  run_passes(*result.code, "function(adce)");
  return result;
}

} // namespace hcamp::compiler::cpu
