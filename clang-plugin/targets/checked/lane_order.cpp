#include "targets/checked/lane_order.h"

#include "ordering/pauses.h"
#include "ordering/waits.h"
#include "targets/checked/accesses.h"
#include "targets/checked/origins.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace hcamp::compiler::checker {
namespace {

/// The two kernels were inlined apart, so they share no location's node.
bool is_at_any(const llvm::DILocation* wanted, llvm::ArrayRef<llvm::DebugLoc> places) {
  return llvm::any_of(places, [&](const llvm::DILocation* place) {
    const llvm::DILocation* own = wanted;
    for (; own != nullptr && place != nullptr;
         own = own->getInlinedAt(), place = place->getInlinedAt())
      if (own->getLine() != place->getLine() || own->getColumn() != place->getColumn())
        return false;
    return own == place;
  });
}

void add_steps(llvm::Function& body, bool needs_volatile, bool has_deputies) {
  ordering::split_block_copies(body);
  for (const memory_access& access : find_accesses(body)) {
    const auto roots = roots_of(access.address);
    const bool is_ordered =
        has_deputies ? !llvm::all_of(roots, llvm::IsaPred<llvm::AllocaInst, llvm::Argument>)
                     : llvm::any_of(roots, is_tile_memory) &&
                           (!needs_volatile || access.instruction->isVolatile());
    if (!is_ordered)
      continue;
    ordering::add_pause(*access.instruction, ordering::pause::step);
    if (needs_volatile && !has_deputies)
      ordering::add_pause(*access.instruction->getNextNode(), ordering::pause::step);
  }
}

} // namespace

void adopt_lane_order(kernel_module& kernel, kernel_interface& interface,
                      const ordering::order_needs& needs, const options& settings) {
  if (!needs.any())
    return;
  interface.exchanges_in_wavefronts = needs.has_steps || needs.waits_within_tile;
  if (needs.has_steps)
    add_steps(*kernel.body, settings.is_amp, needs.has_deputies);

  normalise_control_flow(*kernel.module);
  const control_flow flow(*kernel.body);
  llvm::SmallSetVector<const llvm::Loop*, 4> waits;
  for (const memory_access& access : find_accesses(*kernel.body)) {
    const bool writes = access.kind == HCAMP_CHECK_WRITE || access.kind == HCAMP_CHECK_ATOMIC_WRITE;
    const bool is_poll = access.kind != HCAMP_CHECK_WRITE &&
                         is_at_any(access.instruction->getDebugLoc(), needs.polls);
    if (is_poll || (writes && is_at_any(access.instruction->getDebugLoc(), needs.signals)))
      ordering::strengthen(*access.instruction);
    if (is_poll && (needs.waits_within_tile || interface.is_tiled()))
      for (const llvm::Loop* loop = flow.loop_of(access.instruction->getParent()); loop != nullptr;
           loop = loop->getParentLoop())
        if (loop == flow.loop_of(access.instruction->getParent()) ||
            is_at_any(loop->getStartLoc(), needs.loops))
          waits.insert(loop);
  }
  for (const llvm::Loop* loop : waits)
    ordering::add_wait(*loop);
}

} // namespace hcamp::compiler::checker
