#include "targets/cpu/prepare/short_loops.h"

#include "ir/llvm_passes.h"
#include "targets/cpu/thread/region_analysis.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

namespace hcamp::compiler::cpu {
namespace {

bool holds_barrier(const llvm::Loop& loop) {
  return llvm::any_of(primitive::calls_of(*loop.getHeader()->getModule(), primitive::barrier),
                      [&](const llvm::CallInst* barrier) { return loop.contains(barrier); });
}

/// Gives false if no innermost loop is short.
bool request_full_unrolling(llvm::Function& body) {
  constexpr unsigned most_iterations = 3, most_instructions = 160;
  loop_analysis analysis(body);
  bool has_found = false;
  for (llvm::Loop* loop : analysis.loops().getLoopsInPreorder()) {
    const unsigned iterations = analysis.evolution().getSmallConstantMaxTripCount(loop);
    if (!loop->isInnermost() || iterations < 2 || iterations > most_iterations ||
        iterations * instruction_count(*loop) > most_instructions || holds_barrier(*loop))
      continue;
    llvm::addStringMetadataToLoop(loop, "llvm.loop.unroll.count", iterations);
    has_found = true;
  }
  return has_found;
}

} // namespace

void unroll_short_loops(kernel_module& kernel) {
  for (unsigned axis = 0; axis < HCAMP_AXES && request_full_unrolling(*kernel.body); ++axis)
    run_passes(*kernel.module, "function(loop-unroll<O1;no-peeling;no-upperbound;no-partial;"
                               "no-runtime>,instcombine,simplifycfg)");
}

} // namespace hcamp::compiler::cpu
