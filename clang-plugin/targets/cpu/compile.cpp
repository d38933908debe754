#include "targets/cpu/compile.h"

#include "lowering/division.h"
#include "lowering/llvm_passes.h"
#include "lowering/primitives.h"
#include "lowering/remarks.h"
#include "ordering/pauses.h"
#include "ordering/resident_tiles.h"
#include "ordering/scheduler.h"
#include "targets/cpu/blended_stores.h"
#include "targets/cpu/captured_values.h"
#include "targets/cpu/chosen_addresses.h"
#include "targets/cpu/deferred_atomics.h"
#include "targets/cpu/hoisted_loads.h"
#include "targets/cpu/index_pattern.h"
#include "targets/cpu/large_locals.h"
#include "targets/cpu/lone_threads.h"
#include "targets/cpu/mask_promotion.h"
#include "targets/cpu/mask_splitting.h"
#include "targets/cpu/prefetching.h"
#include "targets/cpu/record_loops.h"
#include "targets/cpu/scalar_choice.h"
#include "targets/cpu/scalar_math.h"
#include "targets/cpu/scratch_objects.h"
#include "targets/cpu/short_loops.h"
#include "targets/cpu/sign_tests.h"
#include "targets/cpu/steering.h"
#include "targets/cpu/thread_function.h"
#include "targets/cpu/thread_loops.h"
#include "targets/cpu/tile_fills.h"
#include "targets/cpu/turn_taking.h"
#include "targets/cpu/whole_loads.h"
#include "targets/cpu/window_loops.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace hcamp::compiler::cpu {
namespace {

constexpr llvm::StringLiteral baseline = "x86-64";

/// Shorter than LLVM's default pipeline, which would repeat what flattening has done.
std::string optimisation(bool copies_loops) {
  return std::string("function(sroa,early-cse<memssa>,adce,simplifycfg,instcombine,sccp,"
                     "jump-threading,simplifycfg,loop-mssa(loop-rotate,licm<allowspeculation>,") +
         (copies_loops ? "simple-loop-unswitch<nontrivial>)," : "simple-loop-unswitch),") +
         "instcombine,loop(indvars,loop-deletion),gvn,dse,adce,loop-unroll<O2;no-peeling>,"
         "instcombine,loop-mssa(licm<allowspeculation>),simplifycfg,sink,div-rem-pairs)";
}

/// Where threads run one at a time between barriers, each repeats the tile's choice of the next.
bool repeats_choices(llvm::ArrayRef<row_code> rows) {
  return rows.size() > 1 &&
         llvm::any_of(rows, [](const row_code& code) { return !code.reason_for_scalar.empty(); });
}

/// Whether a tile has several rows, each of them worth a prefetch: a cache line of floats.
bool has_wide_rows(const kernel_interface& interface) {
  constexpr int width = 16;
  return interface.rank > 1 && (!interface.has_fixed_tile() || interface.tile[0] >= width);
}

void lower_tile_atomics(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (llvm::getAtomicSyncScopeID(&instruction) != llvm::SyncScope::SingleThread)
      continue;
    if (auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction))
      llvm::lowerAtomicRMWInst(update);
    else if (auto* const exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
      llvm::lowerAtomicCmpXchgInst(exchange);
  }
}

void report_pauses(llvm::Function& body) {
  for (const llvm::Instruction& instruction : llvm::instructions(body))
    if (const auto kind = ordering::pause_of(instruction); kind == ordering::pause::wait)
      remark_on(instruction, verdict::missed,
                "this loop may wait for a thread of its tile, so the kernel runs one at a time");
    else if (kind && kind != ordering::pause::barrier)
      remark_on(instruction, verdict::missed, "the lanes of a wavefront wait for each other here");
}

/// A fallback seldom runs, so it gets one vector version, unless even that takes long to compile.
bool serves_fallback(const instruction_set& processor, std::size_t versions,
                     const kernel_interface& interface) {
  constexpr unsigned most_tests = 96;
  return processor.target == HCAMP_TARGET_SCALAR ||
         (interface.range_tests <= most_tests &&
          (versions == 2 || processor.target == HCAMP_TARGET_X86_64_V3));
}

image compile_version(const llvm::Module& split, region_set regions, const scratch_layout& scratch,
                      const kernel_interface& interface, const instruction_set& processor,
                      bool optimises, bool reports) {
  image result;
  result.target = processor.target;
  llvm::ValueToValueMapTy twins;
  result.code = llvm::CloneModule(split, twins);
  for (llvm::Function*& region : regions.regions)
    region = llvm::cast<llvm::Function>(twins[region]);
  const std::vector<row_code> rows = make_row_code(regions.regions, interface, processor, reports);
  for (const row_code& code : rows)
    result.lanes = std::max(result.lanes, code.takes_turns ? threads_in_turns : code.lanes);
  llvm::Function* const entry = build_entry(regions, rows, interface, processor);
  for (llvm::Function& function : *result.code) {
    if (function.isDeclaration())
      continue;
    processor.apply_to(function);
    lower_tile_atomics(function);
    match_scalar_math(function, processor);
    wrap_overflowing_quotients(function);
    function.setNotConvergent();
    if (&function != entry) {
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
      function.addFnAttr(llvm::Attribute::AlwaysInline);
    }
  }
  entry->setName(
      split.getName() + "." +
      (processor.target == HCAMP_TARGET_SCALAR ? "scalar" : processor.machine->getTargetCPU()));
  result.entry = entry->getName();

  run_passes(*result.code, "always-inline,globaldce");
  if (processor.target != HCAMP_TARGET_SCALAR)
    defer_marked_atomics(*entry);
  if (optimises)
    with_scratch_as_locals(*entry, scratch, [&] {
      run_passes(*result.code, optimisation(repeats_choices(rows)), processor.machine.get());
      return_hoisted_loads(*entry, processor);
    });
  if (processor.target == HCAMP_TARGET_SCALAR)
    return result;
  unmask_scratch_loads(*entry, scratch.bytes());
  if (processor.has_mask_registers) {
    split_masks(*entry, processor.register_lanes);
  } else {
    blend_scratch_stores(*entry, scratch.bytes());
    promote_masks(*entry, processor.register_lanes);
  }
  run_passes(*result.code, "function(adce)");
  return result;
}

} // namespace

compiler::compiler(llvm::StringRef triple, llvm::StringRef processor, llvm::StringRef features,
                   bool optimises)
    : optimises_(optimises) {
  versions_.emplace_back(HCAMP_TARGET_SCALAR, triple, baseline, "");
  if (!optimises)
    return;
  // The program's host code needs the same processor, so this version can run wherever that can.
  versions_.emplace_back(HCAMP_TARGET_X86_64_V1, triple, processor,
                         processor == baseline ? "" : features);
  if (processor == baseline) {
    versions_.emplace_back(HCAMP_TARGET_X86_64_V3, triple, "x86-64-v3", "");
    versions_.emplace_back(HCAMP_TARGET_X86_64_V4, triple, "x86-64-v4", "");
  }
}

std::vector<image> compiler::compile(kernel_module kernel,
                                     const kernel_interface& interface) const {
  llvm::Module& module = *kernel.module;
  module.setModuleIdentifier(kernel.body->getName());
  if (!interface.is_fallback)
    report_pauses(*kernel.body);
  // Regions run in the order that steps need, but only a scheduler lets a wait end.
  const bool waits = ordering::has_waits(module);
  if (waits)
    ordering::schedule_pauses(kernel, interface);
  const bool has_barriers = !primitive::calls_of(module, primitive::barrier).empty();
  const unsigned group_threads = interface.rank > 1 ? lane_group::most_threads : most_lanes;
  scratch_layout scratch(has_barriers ? interface.most_tile_threads() : group_threads);

  if (optimises_ && interface.has_fixed_tile() && has_barriers)
    fill_tiles_by_rows(kernel, interface);
  if (optimises_ && interface.is_tiled())
    unroll_short_loops(kernel);
  make_thread_function(kernel);
  const bool has_slots_to_spare =
      has_barriers && interface.is_tiled() && !interface.has_fixed_tile();
  const std::uint64_t thread_scratch_bytes =
      has_slots_to_spare ? place_large_locals(*kernel.body, interface) : 0;
  place_in_scratch(kernel, scratch);
  mark_deferrable_atomics(*kernel.body);
  if (optimises_)
    unite_captured_values(kernel);
  normalise_control_flow(module);
  if (optimises_)
    split_chosen_addresses(*kernel.body);
  const bool is_mostly_scalar = is_mostly_atomics(*kernel.body);
  if (optimises_ && has_barriers && has_wide_rows(interface))
    prefetch_across_barriers(*kernel.body);
  if (optimises_)
    separate_steering(*kernel.body);
  const region_set regions = split_at_barriers(kernel, scratch);
  place_dynamic_tile_memory(module, scratch);
  if (optimises_ && interface.is_tiled())
    for (llvm::Function* region : regions.regions)
      specialise_lone_threads(*region);
  run_passes(module, "function(early-cse<memssa>,adce,simplifycfg)");
  normalise_control_flow(module);
  if (optimises_) {
    unroll_record_loops(module);
    for (llvm::Function* region : regions.regions) {
      split_sign_tests(*region);
      compare_offsets(*region);
      localise_patterned_addresses(*region);
    }
  }

  std::vector<image> images;
  for (const instruction_set& processor : versions_) {
    if (interface.is_fallback && !serves_fallback(processor, versions_.size(), interface))
      continue;
    images.push_back(
        compile_version(module, regions, scratch, interface,
                        is_mostly_scalar ? processor.up_to_256_bits() : processor, optimises_,
                        optimises_ && !interface.is_fallback && &processor == &versions_.back()));
    images.back().thread_scratch_bytes = thread_scratch_bytes;
    images.back().scratch_bytes =
        scratch.bytes() + (interface.has_one_tile_segment ? interface.tile_bytes : 0);
    ordering::keep_tiles_resident(images.back(), interface);
    // Vector code for a message takes long to compile, and would mix up the threads' lines.
    // Threads that wait side by side would keep each other from a lock.
    if (interface.prints || waits)
      break;
  }
  return images;
}

} // namespace hcamp::compiler::cpu
