/// \file
/// `run-pass PASS FILE.ll` runs one of the plugin's passes on each function of the file whose
/// name starts with `kernel`, and prints the result for FileCheck.

#include "ir/llvm_passes.h"
#include "ir/primitives.h"
#include "lowering/flatten.h"
#include "lowering/tile_memory.h"
#include "lowering/window_loops.h"
#include "targets/cpu/borders/interior.h"
#include "targets/cpu/finish/finish.h"
#include "targets/cpu/plan/memory_plan.h"
#include "targets/cpu/regions/barrier_split.h"
#include "targets/cpu/regions/steering.h"
#include "targets/cpu/regions/thread_guards.h"
#include "targets/cpu/thread/thread_function.h"
#include "targets/cpu/widen/widen.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

#include <map>

namespace {

using namespace hcamp::compiler;

constexpr unsigned lanes = 8;
constexpr unsigned tile_threads = 64;

cpu::instruction_set avx2() {
  return {HCAMP_TARGET_X86_64_V3, "x86_64-linux-gnu", "x86-64-v3", ""};
}

void print_shapes(kernel_module& kernel) {
  const control_flow flow(*kernel.body);
  const shape_analysis shapes = cpu::analyse_lanes(*kernel.body, flow);
  for (const llvm::Instruction& instruction : llvm::instructions(*kernel.body)) {
    if (!instruction.hasName())
      continue;
    const shape form = shapes.of(&instruction);
    llvm::outs() << instruction.getName() << ": ";
    if (form.is_linear())
      llvm::outs() << (form.is_guess ? "probably " : "") << "stride " << form.stride << '\n';
    else
      llvm::outs() << (form.is_uniform() ? "uniform\n" : "varying\n");
  }
}

void make_interior(kernel_module& kernel) {
  kernel.body = cpu::make_interior(*kernel.body).code;
  run_passes(*kernel.module, "verify");
  print_shapes(kernel);
}

void find_windows(kernel_module& kernel) {
  compare_offsets(*kernel.body, cpu::position_shapes(*kernel.body, false));
  print_shapes(kernel);
}

void flatten(kernel_module& kernel) {
  kernel_interface interface;
  interface.entry_symbol = kernel.body->getName();
  interface.tile = {tile_threads, 1, 1};
  lower_tile_memory(*kernel.module);
  kernel_module flat = std::move(flatten_kernels(*kernel.module, interface, true).front());
  simplify(flat, true);
  llvm::outs() << *flat.module;
}

void place_in_scratch(kernel_module& kernel) {
  cpu::scratch_layout layout(tile_threads);
  cpu::place_in_scratch(kernel, layout);
  run_passes(*kernel.module, "function(instsimplify,dce)");
  llvm::outs() << *kernel.body;
}

void split(kernel_module& kernel) {
  cpu::scratch_layout layout(tile_threads);
  const cpu::region_set set = cpu::split_at_barriers(kernel, layout);
  run_passes(*kernel.module, "function(instsimplify,adce)");
  llvm::outs() << set.regions.size() << " regions, " << layout.bytes() << " scratch bytes, kept "
               << *set.kept << (set.next_region_of_thread ? ", threads stray\n" : "\n");
  for (const llvm::Function* region : set.regions)
    llvm::outs() << *region;
}

void separate_steering(kernel_module& kernel) {
  cpu::scratch_layout layout(tile_threads);
  normalise_control_flow(*kernel.module);
  cpu::separate_steering(*kernel.body);
  const cpu::region_set set = cpu::split_at_barriers(kernel, layout);
  run_passes(*kernel.module, "function(early-cse<memssa>,adce,simplifycfg)");
  for (const llvm::Function* region : set.regions)
    llvm::outs() << (cpu::only_steers(*region) ? " steers" : " works");
  llvm::outs() << '\n';
}

void bound_rows(kernel_module& kernel) {
  const cpu::row_bound bound = cpu::find_row_bound(*kernel.body);
  if (bound.evaluate == nullptr)
    llvm::outs() << "no bound\n";
  else
    llvm::outs() << *bound.evaluate;
}

void prefetch(kernel_module& kernel) {
  cpu::region_analysis analysis(*kernel.body);
  cpu::add_prefetches(primitive::first_call_of(*kernel.module, primitive::barrier) != nullptr
                          ? cpu::plan_prefetches_across_barriers(analysis)
                          : cpu::plan_prefetches(analysis, cpu::find_streams(analysis), {}, {}),
                      analysis);
  run_passes(*kernel.module, "verify");
  llvm::outs() << *kernel.body;
}

void widen(kernel_module& kernel) {
  const llvm::Function* const wide = cpu::widen(*kernel.body, {.group = {lanes}}, avx2());
  run_passes(*kernel.module, "verify,function(sroa,early-cse,adce,simplifycfg)");
  llvm::outs() << *wide;
}

void normalise(kernel_module& kernel) {
  normalise_control_flow(*kernel.module);
  run_passes(*kernel.module, "verify");
  llvm::outs() << *kernel.body;
}

constexpr unsigned scratch_bytes = 256;

void blend_stores(kernel_module& kernel) {
  cpu::blend_scratch_stores(*kernel.body, scratch_bytes);
  llvm::outs() << *kernel.body;
}

void promote_masks(kernel_module& kernel) {
  cpu::promote_masks(*kernel.body, lanes);
  run_passes(*kernel.module, "function(adce)");
  llvm::outs() << *kernel.body;
}

} // namespace

int main(int argc, char** argv) {
  const std::map<llvm::StringRef, void (*)(kernel_module&)> passes = {
      {"barrier_split", split},
      {"blended_stores", blend_stores},
      {"control_flow", normalise},
      {"flatten", flatten},
      {"interior", make_interior},
      {"mask_promotion", promote_masks},
      {"prefetching", prefetch},
      {"row_bounds", bound_rows},
      {"scratch_memory", place_in_scratch},
      {"shapes", print_shapes},
      {"steering", separate_steering},
      {"widen", widen},
      {"window_loops", find_windows}};
  if (argc != 3 || !passes.contains(argv[1])) {
    llvm::errs() << "usage: run-pass PASS FILE.ll\n";
    return 2;
  }
  llvm::InitializeNativeTarget();
  llvm::LLVMContext context;
  llvm::SMDiagnostic failure;
  const std::unique_ptr<llvm::Module> module = llvm::parseIRFile(argv[2], failure, context);
  if (module == nullptr) {
    failure.print(argv[0], llvm::errs());
    return 1;
  }
  for (const llvm::Function& function : *module) {
    if (!function.getName().starts_with("kernel"))
      continue;
    kernel_module kernel;
    kernel.module = llvm::parseIRFile(argv[2], failure, context);
    for (llvm::Function& other : llvm::make_early_inc_range(*kernel.module))
      if (other.getName().starts_with("kernel") && other.getName() != function.getName())
        other.eraseFromParent();
    kernel.body = kernel.module->getFunction(function.getName());
    llvm::outs() << "== " << function.getName() << '\n';
    passes.at(argv[1])(kernel);
  }
  return 0;
}
