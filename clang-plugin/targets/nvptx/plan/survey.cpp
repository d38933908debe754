#include "targets/nvptx/plan/survey.h"

#include "ir/primitives.h"
#include "targets/nvptx/coarsening/costs.h"
#include "targets/nvptx/coarsening/read_only_views.h"
#include "targets/nvptx/coarsening/unrolling.h"
#include "targets/nvptx/coarsening/wide_accesses.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::nvptx {
namespace {

unsigned size_of(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::not_intrinsic &&
                 !call->getCalledOperand()->getName().starts_with(primitive::prefix)
             ? cost::library_function
             : 1;
}

bool loads_data(const access& use) {
  return !use.writes() && !llvm::isa<llvm::Argument>(llvm::getUnderlyingObject(use.address, 0));
}

/// Whether each iteration of the loop around the access's own goes over the same addresses.
bool repeats_in_outer_loop(const access& use) {
  const llvm::Loop* const outer = use.loop->getParentLoop();
  llvm::SmallSetVector<const llvm::Value*, 16> sources;
  sources.insert(use.address);
  for (std::size_t next = 0; outer != nullptr && next < sources.size(); ++next) {
    const auto* const source = llvm::dyn_cast<llvm::Instruction>(sources[next]);
    if (source == nullptr || !outer->contains(source))
      continue;
    if (source->mayReadFromMemory() ||
        (llvm::isa<llvm::PHINode>(source) && source->getParent() == outer->getHeader()))
      return false;
    sources.insert(source->op_begin(), source->op_end());
  }
  return outer != nullptr;
}

bool has_loads_after_writes(const access_analysis& kernel, const kernel_interface& interface) {
  bool has_written = false;
  llvm::SmallPtrSet<const llvm::Loop*, 4> reading_loops;
  for (const llvm::BasicBlock* block : kernel.flow.order())
    for (const llvm::Instruction& instruction : *block) {
      const llvm::Loop* const inner = kernel.flow.loop_of(block);
      const llvm::Loop* const loop = inner != nullptr ? inner->getOutermostLoop() : nullptr;
      const access* const use = kernel.find(instruction);
      if (loads_read_only_view(instruction, interface)) {
        if (has_written)
          return true;
        reading_loops.insert(loop);
      } else if (use != nullptr && use->writes() && use->view != interface.range_flag_offset &&
                 (use->is_global || !use->is_plain())) {
        if (loop != nullptr && reading_loops.contains(loop))
          return true;
        has_written = true;
      }
    }
  return false;
}

} // namespace

survey::survey(const access_analysis& kernel, const kernel_interface& interface)
    : has_loops(!kernel.loops().empty()),
      loads_after_writes(writes_only_views(kernel, interface) &&
                         has_loads_after_writes(kernel, interface)) {
  for (const llvm::Instruction& instruction : llvm::instructions(kernel.function)) {
    has_barrier |= primitive::calls(instruction, primitive::barrier);
    resists_copying |= instruction.isVolatile() || llvm::isa<llvm::AllocaInst>(instruction);
  }
  for (const llvm::Loop* loop : kernel.loops().getLoopsInPreorder())
    has_uneven_loop |=
        kernel.shapes_along(0).diverges(loop) || kernel.shapes_along(1).diverges(loop);
  for (const access& use : kernel.accesses()) {
    has_walks |= is_walk(use);
    if (use.loop != nullptr && loads_data(use)) {
      for (const unsigned axis : {0, 1})
        shares_loads_in_loop[axis] |= kernel.shapes_along(axis).of(use.address).is_uniform();
      rereads_own_data |=
          use.is_global && !use.along_row.is_uniform() && repeats_in_outer_loop(use);
    }
    if (!use.is_global || !use.is_plain())
      continue;
    const unsigned element_bytes = element_bytes_at(use.address, interface);
    has_records |= element_bytes != 0 && use.bytes < widest_access_bytes &&
                   element_bytes % (2 * llvm::getLoadStoreAlignment(use.instruction).value()) == 0;
    const shape steps = use.along_row;
    const bool is_stream = steps.is_linear() && !steps.is_guess && steps.stride > 0 &&
                           steps.stride < widest_access_bytes;
    if (is_stream)
      widest_stream = std::max<unsigned>(widest_stream, steps.stride);
    scatters_stores |= use.writes() && !is_stream && !steps.is_uniform();
  }
}

patch_costs::patch_costs(const thread_patch& threads) {
  const control_flow& flow = threads.kernel.flow;
  for (const llvm::Instruction& instruction : llvm::instructions(threads.kernel.function)) {
    const unsigned copies = (threads.differs_on(0, instruction) ? threads.size[0] : 1) *
                            (threads.differs_on(1, instruction) ? threads.size[1] : 1);
    instructions += copies * size_of(instruction);
    if (copies > 1 && llvm::isa<llvm::PHINode>(instruction) &&
        flow.loops().isLoopHeader(instruction.getParent()))
      carried_values += copies;
  }
  for (const detour& way : threads.detours())
    for (const llvm::BasicBlock* block : way.blocks) {
      for (const llvm::Instruction& instruction : *block)
        instructions += threads.count() * size_of(instruction);
      loops_alone |= !way.is_mostly_uniform && flow.loops().isLoopHeader(block);
    }
}

bool has_uneven_work(const access_analysis& kernel) {
  llvm::SmallPtrSet<const llvm::Loop*, 4> streaming;
  for (const access& use : kernel.accesses())
    for (const llvm::Loop* loop = use.loop; loop != nullptr && use.along_row.is_linear();
         loop = loop->getParentLoop())
      streaming.insert(loop);
  return llvm::any_of(kernel.loops().getLoopsInPreorder(), [&](const llvm::Loop* loop) {
    return kernel.shapes.diverges(loop) && !streaming.contains(loop);
  });
}

} // namespace hcamp::compiler::nvptx
