#include "targets/cpu/prepare/prepare.h"

#include "analysis/roots.h"
#include "ir/llvm_passes.h"
#include "targets/cpu/thread/region_analysis.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

namespace hcamp::compiler::cpu {
namespace {

bool holds_barrier(const llvm::Loop& loop) {
  return llvm::any_of(primitive::calls_of(*loop.getHeader()->getModule(), primitive::barrier),
                      [&](const llvm::CallInst* barrier) { return loop.contains(barrier); });
}

/// Gives false if no loop is such a tree.
bool request_unrolled_levels(llvm::Function& body) {
  constexpr unsigned most_levels = 10, most_instructions = 32;
  shape_map along_row;
  for (const llvm::CallInst* call : primitive::calls_of(*body.getParent(), primitive::thread))
    along_row[call] = primitive::axis_of(*call) == 0 ? shape::linear(1) : shape::uniform();
  access_analysis analysis(body, {along_row});
  llvm::SmallPtrSet<const llvm::Loop*, 4> unsuited;
  for (const access& each : analysis.accesses())
    if (!is_tile_memory(without_offsets(each.address))
            ? !each.along_row.is_uniform()
            : each.along_row.is_varying() || std::abs(each.along_row.stride) > each.bytes)
      unsuited.insert(each.loop);
  bool has_found = false;
  for (llvm::Loop* loop : analysis.loops().getLoopsInPreorder())
    if (const unsigned levels = analysis.evolution().getSmallConstantTripCount(loop);
        loop->isInnermost() && levels > 1 && levels <= most_levels && !unsuited.contains(loop) &&
        instruction_count(*loop) <= most_instructions && holds_barrier(*loop)) {
      llvm::addStringMetadataToLoop(loop, "llvm.loop.unroll.count", levels);
      has_found = true;
    }
  return has_found;
}

} // namespace

void unroll_levels(kernel_module& kernel) {
  normalise_control_flow(*kernel.module);
  if (request_unrolled_levels(*kernel.body))
    run_passes(
        *kernel.body,
        "loop-unroll<O1;no-peeling;no-upperbound;no-partial;no-runtime>,instcombine,simplifycfg");
}

} // namespace hcamp::compiler::cpu
