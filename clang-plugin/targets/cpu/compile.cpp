#include "targets/cpu/compile.h"

#include "ir/effort.h"
#include "ir/llvm_passes.h"
#include "ir/passes.h"
#include "ir/primitives.h"
#include "ir/remarks.h"
#include "lowering/division.h"
#include "lowering/mixed_tests.h"
#include "lowering/small_locals.h"
#include "lowering/tested_phis.h"
#include "lowering/window_loops.h"
#include "ordering/pauses.h"
#include "ordering/resident_tiles.h"
#include "ordering/scheduler.h"
#include "ordering/wavefronts.h"
#include "ordering/whole_wavefronts.h"
#include "targets/cpu/across/tile_groups.h"
#include "targets/cpu/atomics/locks.h"
#include "targets/cpu/atomics/private_copies.h"
#include "targets/cpu/emit/thread_loops.h"
#include "targets/cpu/finish/blended_stores.h"
#include "targets/cpu/finish/mask_promotion.h"
#include "targets/cpu/finish/scratch_objects.h"
#include "targets/cpu/finish/tiles_in_registers.h"
#include "targets/cpu/finish/whole_loads.h"
#include "targets/cpu/memory/prefetching.h"
#include "targets/cpu/memory/record_loops.h"
#include "targets/cpu/memory/turn_taking.h"
#include "targets/cpu/prepare/captured_values.h"
#include "targets/cpu/prepare/chosen_addresses.h"
#include "targets/cpu/prepare/fence_steps.h"
#include "targets/cpu/prepare/short_loops.h"
#include "targets/cpu/prepare/tile_fills.h"
#include "targets/cpu/regions/steering.h"
#include "targets/cpu/regions/thread_guards.h"
#include "targets/cpu/thread/large_locals.h"
#include "targets/cpu/thread/thread_function.h"
#include "targets/cpu/widen/scalar_math.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler::cpu {
namespace {

constexpr llvm::StringLiteral baseline = "x86-64";

/// Shorter than LLVM's default pipeline, which would repeat what flattening has done.
std::string optimisation(bool copies_loops, bool vectorises) {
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

/// Where threads run one at a time between barriers, each repeats the tile's choice of the next.
bool repeats_choices(llvm::ArrayRef<row_code> rows) {
  return rows.size() > 1 && llvm::any_of(rows, [](const row_code& code) {
           return !code.plan.reason_for_scalar.empty();
         });
}

void report_pauses(llvm::Function& body) {
  for (const llvm::Instruction& instruction : llvm::instructions(body))
    if (const auto kind = ordering::pause_of(instruction); kind == ordering::pause::wait)
      remark_on(instruction, verdict::missed,
                "this loop may wait for a thread of its tile, so the kernel runs one at a time");
    else if (kind && kind != ordering::pause::barrier)
      remark_on(instruction, verdict::missed, "the lanes of a wavefront wait for each other here");
}

/// A fallback or a large kernel gets one vector version, unless even that takes long to compile.
bool is_worth_compiling(const instruction_set& processor, std::size_t versions,
                        const kernel_interface& interface) {
  constexpr unsigned most_tests = 96;
  if (current_effort() == effort::least ||
      (interface.is_fallback &&
       (interface.range_tests > most_tests || !is_enabled(pass::vector_fallback))))
    return processor.target == HCAMP_TARGET_SCALAR;
  return (current_effort() == effort::full && !interface.is_fallback) || versions == 2 ||
         processor.target == HCAMP_TARGET_SCALAR || processor.target == HCAMP_TARGET_X86_64_V3;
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

image compile_version(const llvm::Module& split, region_set regions, launch_axes axes,
                      const scratch_layout& scratch, const kernel_interface& interface,
                      const instruction_set& processor, bool optimises, bool reports) {
  image result;
  result.target = processor.target;
  llvm::ValueToValueMapTy twins;
  result.code = llvm::CloneModule(split, twins);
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
      split.getName() + "." +
      (processor.target == HCAMP_TARGET_SCALAR ? "scalar" : processor.machine->getTargetCPU()));
  result.entry = entry->getName();

  run_passes(*result.code, "always-inline,globaldce");
  if (optimises)
    with_scratch_as_locals(*entry, scratch, [&] {
      run(pass::optimise, module, [&] {
        run_passes(module,
                   optimisation(
                       repeats_choices(rows),
                       llvm::any_of(
                           rows, [](const row_code& code) { return code.plan.vectorises_loops; })),
                   processor.machine.get());
      });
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

class cpu_target final : public target {
public:
  cpu_target(llvm::StringRef triple, const host_settings& host, bool optimises)
      : optimises_(optimises) {
    versions_.emplace_back(HCAMP_TARGET_SCALAR, triple, baseline, "");
    if (!optimises)
      return;
    // The program's host code needs the same processor, so this version can run wherever that can.
    versions_.emplace_back(HCAMP_TARGET_X86_64_V1, triple, host.processor,
                           host.processor == baseline ? "" : host.features);
    if (host.processor == baseline) {
      versions_.emplace_back(HCAMP_TARGET_X86_64_V3, triple, "x86-64-v3", "");
      versions_.emplace_back(HCAMP_TARGET_X86_64_V4, triple, "x86-64-v4", "");
    }
  }

  void compile(const lowered_kernel& kernel, compiled_kernel& result) override {
    kernel_module code = kernel.code.clone();
    if (optimises_ && kernel.order.polls.empty())
      run(pass::private_copies, *code.module, [&] {
        result.interface.accumulators = use_private_copies(*code.body, kernel.interface);
      });
    const auto add = [&](llvm::ArrayRef<instruction_set> versions, bool has_whole_wavefronts) {
      std::ranges::move(make_images(code.clone(), result.interface, versions, has_whole_wavefronts),
                        std::back_inserter(result.images));
    };
    if (!optimises_ || !is_enabled(pass::whole_wavefronts) ||
        !suits_whole_wavefronts(code, kernel.interface))
      return add(versions_, false);
    add(versions_.front(), false);
    add(llvm::ArrayRef(versions_).drop_front(), true);
  }

private:
  std::vector<image> make_images(kernel_module kernel, kernel_interface& launch,
                                 llvm::ArrayRef<instruction_set> versions,
                                 bool has_whole_wavefronts) const;

  bool optimises_;
  std::vector<instruction_set> versions_;
};

std::vector<image> cpu_target::make_images(kernel_module kernel, kernel_interface& launch,
                                           llvm::ArrayRef<instruction_set> versions,
                                           bool has_whole_wavefronts) const {
  llvm::Module& module = *kernel.module;
  kernel_interface interface = launch;
  module.setModuleIdentifier(kernel.body->getName());
  const auto tune = [&](pass which, llvm::function_ref<void()> work) {
    if (optimises_)
      run(which, module, work);
  };
  run(pass::wavefronts, module, [&] {
    if (!has_whole_wavefronts)
      lower_wavefronts(kernel, interface);
    step_at_fences(kernel, interface);
  });
  if (!interface.is_fallback && &versions.back() == &versions_.back())
    report_pauses(*kernel.body);
  if (has_whole_wavefronts)
    run(pass::whole_wavefronts, module, [&] { keep_steps_in_wavefronts(module); });
  // Regions run in the order that steps need, but only a scheduler lets a wait end.
  const bool waits = ordering::has_waits(module);
  if (waits)
    ordering::schedule_pauses(kernel, interface);
  const bool has_barriers = !primitive::calls_of(module, primitive::barrier).empty();

  if (interface.has_fixed_tile() && has_barriers)
    tune(pass::tile_fills, [&] { fill_tiles_by_rows(kernel, interface); });
  if (interface.is_tiled())
    tune(pass::short_loops, [&] { unroll_short_loops(kernel, interface); });
  run(pass::thread_function, module, [&] { make_thread_function(kernel); });
  tune(pass::small_locals, [&] {
    normalise_control_flow(module);
    if (const control_flow flow(*kernel.body);
        choose_among_local_elements(flow, analyse_tile(*kernel.body, flow)))
      run_passes(module, "function(adce,sroa,instcombine,simplifycfg)");
  });
  launch_axes axes;
  if (optimises_ && !has_barriers && !interface.exchanges_in_wavefronts && !interface.prints)
    axes = choose_axes(*kernel.body, interface);
  const unsigned group_threads = interface.rank > 1 ? lane_group::most_threads : most_lanes;
  scratch_layout scratch(has_barriers ? interface.most_tile_threads() : group_threads);
  const bool has_slots_to_spare =
      has_barriers && interface.is_tiled() && !interface.has_fixed_tile();
  if (has_slots_to_spare)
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
  if (optimises_ && current_effort() == effort::full) {
    region_analysis analysis(*kernel.body);
    plan = plan_kernel(analysis, interface, versions_.back());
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
  if (interface.is_tiled())
    tune_regions(pass::lone_threads, specialise_lone_threads);
  run_passes(module, "function(early-cse<memssa>,adce,simplifycfg)");
  normalise_control_flow(module);
  launch.captures = interface.captures;
  launch.runs_in_strips = plan.has_panel || axes.lane_axis != 0;
  if (!plan.has_panel)
    tune(pass::record_loops, [&] { unroll_record_loops(module); });
  tune_regions(pass::mixed_tests, [](llvm::Function& region) {
    group_shared_tests(region, position_shapes(region, false));
  });
  tune_regions(pass::window_loops, [](llvm::Function& region) {
    compare_offsets(region, position_shapes(region, false));
  });

  std::vector<image> images;
  for (const instruction_set& processor : versions) {
    if (!is_worth_compiling(processor, versions_.size(), interface))
      continue;
    images.push_back(compile_version(
        module, regions, axes, scratch, interface,
        plan.avoids_wide_registers ? processor.up_to_256_bits() : processor, optimises_,
        optimises_ && !interface.is_fallback && &processor == &versions_.back()));
    images.back().thread_scratch_bytes = scratch.large_local_bytes;
    images.back().scratch_bytes += interface.has_one_tile_segment ? interface.tile_bytes : 0;
    ordering::keep_tiles_resident(images.back(), launch);
    // Vector code for a message takes long to compile, and would mix up the threads' lines.
    // Threads that wait side by side would keep each other from a lock.
    if (interface.prints || waits)
      break;
  }
  return images;
}

} // namespace

std::unique_ptr<target> make_target(llvm::StringRef triple, const options& settings,
                                    const host_settings& host) {
  return std::make_unique<cpu_target>(triple, host, settings.optimises);
}

} // namespace hcamp::compiler::cpu
