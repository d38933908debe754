#include "targets/cpu/record_loops.h"

#include "lowering/llvm_passes.h"
#include "targets/cpu/region_analysis.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

namespace hcamp::compiler::cpu {
namespace {

bool walks_own_row(const llvm::Loop& loop, region_analysis& analysis) {
  constexpr unsigned most_instructions = 24;
  llvm::BasicBlock& body = *loop.getHeader();
  return loop.getNumBlocks() == 1 && body.size() <= most_instructions &&
         !analysis.shapes.diverges(&loop) &&
         llvm::none_of(body, std::mem_fn(&llvm::Instruction::mayHaveSideEffects)) &&
         llvm::any_of(body, [&](llvm::Instruction& load) {
           if (!is_plain_access(load))
             return false;
           const shape address = analysis.address_shape(load);
           return (address.is_varying() || address.stride > access_bytes(load)) &&
                  region_analysis::constant(analysis.step_in_loop(load)) == access_bytes(load);
         });
}

} // namespace

void unroll_record_loops(llvm::Module& module) {
  constexpr unsigned iterations = 4;
  bool has_found = false;
  for (llvm::Function& region : module) {
    if (region.isDeclaration())
      continue;
    region_analysis analysis(region);
    for (llvm::Loop* loop : analysis.flow.loops().getLoopsInPreorder())
      if (walks_own_row(*loop, analysis)) {
        llvm::addStringMetadataToLoop(loop, "llvm.loop.unroll.count", iterations);
        has_found = true;
      }
  }
  if (!has_found)
    return;
  run_passes(module, "function(loop-unroll<O1;no-peeling;no-upperbound>,early-cse,simplifycfg)");
  normalise_control_flow(module);
}

} // namespace hcamp::compiler::cpu
