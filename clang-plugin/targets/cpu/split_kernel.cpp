#include "targets/cpu/halves.h"

#include "ir/effort.h"
#include "ir/llvm_passes.h"
#include "ir/passes.h"
#include "ir/primitives.h"
#include "ir/remarks.h"
#include "lowering/mixed_tests.h"
#include "lowering/small_locals.h"
#include "lowering/tested_phis.h"
#include "lowering/window_loops.h"
#include "ordering/fence_steps.h"
#include "ordering/pauses.h"
#include "ordering/scheduler.h"
#include "ordering/wavefronts.h"
#include "ordering/whole_wavefronts.h"
#include "targets/cpu/memory/prefetching.h"
#include "targets/cpu/memory/records.h"
#include "targets/cpu/plan/plan.h"
#include "targets/cpu/prepare/prepare.h"
#include "targets/cpu/regions/steering.h"
#include "targets/cpu/regions/thread_guards.h"
#include "targets/cpu/thread/scratch_memory.h"
#include "targets/cpu/thread/thread_function.h"

#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::cpu {
namespace {

void report_pauses(llvm::Function& body) {
  for (const llvm::Instruction& instruction : llvm::instructions(body))
    if (const auto kind = ordering::pause_of(instruction); kind == ordering::pause::wait)
      remark_on(instruction, verdict::missed,
                "this loop may wait for a thread of its tile, so the kernel runs one at a time");
    else if (kind && kind != ordering::pause::barrier)
      remark_on(instruction, verdict::missed, "the lanes of a wavefront wait for each other here");
}

} // namespace

split_kernel split_into_regions(kernel_module kernel, kernel_interface& launch, splitting how) {
  llvm::Module& module = *kernel.module;
  kernel_interface interface = launch;
  module.setModuleIdentifier(kernel.body->getName());
  const auto tune = [&](pass which, llvm::function_ref<void()> work) {
    if (how.optimises)
      run(which, module, work);
  };
  run(pass::wavefronts, module, [&] {
    if (!how.has_whole_wavefronts)
      lower_wavefronts(kernel, interface);
    ordering::step_at_fences(kernel, interface);
  });
  if (how.reports)
    report_pauses(*kernel.body);
  if (how.has_whole_wavefronts)
    run(pass::whole_wavefronts, module, [&] { keep_steps_in_wavefronts(module); });
  // Regions run in the order that steps need, but only a scheduler lets a wait end.
  const bool waits = ordering::has_waits(module);
  if (waits)
    ordering::schedule_pauses(kernel, interface);
  const bool has_barriers = !primitive::calls_of(module, primitive::barrier).empty();

  // Beyond this size, a tile has no chance of staying in registers.
  constexpr unsigned most_tile_bytes = 4096;
  if (has_barriers && interface.has_fixed_tile() && !interface.is_fallback &&
      interface.tile_bytes <= most_tile_bytes)
    tune(pass::unrolled_levels, [&] { unroll_levels(kernel); });
  run(pass::thread_function, module, [&] { make_thread_function(kernel); });
  tune(pass::small_locals, [&] {
    normalise_control_flow(module);
    if (const control_flow flow(*kernel.body);
        choose_among_local_elements(flow, analyse_tile(*kernel.body, flow)))
      run_passes(module, "function(adce,sroa,instcombine,simplifycfg)");
  });
  launch_axes axes;
  if (how.optimises && !has_barriers && !interface.exchanges_in_wavefronts && !interface.prints)
    axes = choose_axes(*kernel.body, interface);
  const unsigned group_threads = interface.rank > 1 ? lane_group::most_threads : most_lanes;
  scratch_layout scratch(has_barriers ? interface.most_tile_threads() : group_threads);
  if (has_barriers && interface.is_tiled() && !interface.has_fixed_tile())
    scratch.large_local_bytes = place_large_locals(*kernel.body, interface);
  run(pass::scratch_memory, module, [&] { place_in_scratch(kernel, scratch); });
  tune(pass::captured_values, [&] { unite_captured_values(kernel); });
  normalise_control_flow(module);
  tune(pass::chosen_addresses, [&] { split_chosen_addresses(*kernel.body); });
  tune(pass::tested_phis, [&] {
    const control_flow flow(*kernel.body);
    test_before_joins(flow, analyse_tile(*kernel.body, flow));
  });
  kernel_plan plan;
  if (how.optimises && current_effort() == effort::full) {
    region_analysis analysis(*kernel.body);
    plan = plan_kernel(analysis, interface);
    add_prefetches(plan.prefetches, analysis);
  }
  tune(pass::steering, [&] { separate_steering(*kernel.body); });
  region_set regions;
  run(pass::barrier_split, module, [&] {
    if (has_barriers)
      mark_tile_lengths(*kernel.body, interface);
    regions = split_at_barriers(kernel, scratch);
  });
  const auto tune_regions = [&](pass which, llvm::function_ref<void(llvm::Function&)> work) {
    tune(which, [&] {
      for (llvm::Function* region : regions.regions)
        work(*region);
    });
  };
  place_dynamic_tile_memory(module, scratch);

  run_passes(module, "function(early-cse<memssa>,adce,simplifycfg)");
  normalise_control_flow(module);

  launch.runs_in_strips = plan.has_panel || axes.lane_axis != 0;
  if (!plan.has_panel)
    tune_regions(pass::record_loops, unroll_record_loops);
  tune_regions(pass::mixed_tests, [](llvm::Function& region) {
    group_shared_tests(region, position_shapes(region, false));
  });
  tune_regions(pass::window_loops, [](llvm::Function& region) {
    compare_offsets(region, position_shapes(region, false));
  });
  return {std::move(kernel.module), std::move(interface), axes,
          std::move(scratch),       std::move(regions),   waits};
}

} // namespace hcamp::compiler::cpu
