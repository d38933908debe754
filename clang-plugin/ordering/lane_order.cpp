#include "ordering/lane_order.h"

#include "ir/effort.h"
#include "ir/llvm_passes.h"
#include "lowering/argument_block.h"
#include "lowering/atomic_orders.h"
#include "lowering/flatten.h"
#include "lowering/hidden_arguments.h"
#include "lowering/launch_shape.h"
#include "lowering/thread_stops.h"
#include "lowering/tile_segment.h"
#include "ordering/common_steps.h"
#include "ordering/deputies.h"
#include "ordering/order_marks.h"
#include "ordering/pauses.h"
#include "ordering/resident_tiles.h"
#include "ordering/steps.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/TimeProfiler.h>

namespace hcamp::compiler::ordering {
namespace {

bool orders_only_volatile(const kernel_interface& interface, const options& settings) {
  return settings.is_amp || interface.has_all_barriers;
}

bool might_have_needs(llvm::Function& body, const kernel_interface& interface,
                      const options& settings) {
  const llvm::LoopInfo loops{llvm::DominatorTree(body)};
  const auto may_be_part_of_wait = [&](const llvm::Instruction& instruction) {
    return loops.getLoopFor(instruction.getParent()) != nullptr &&
           (llvm::isa<llvm::FenceInst>(instruction) ||
            ((instruction.isAtomic() || instruction.isVolatile()) && !instruction.use_empty()));
  };
  const auto may_need_step = [&](const located_access& access) {
    return access.may_be_in_tile &&
           (!orders_only_volatile(interface, settings) || access.instruction->isVolatile());
  };
  return llvm::any_of(llvm::instructions(body), may_be_part_of_wait) ||
         (interface.is_tiled() && llvm::any_of(find_located_accesses(body), may_need_step));
}

/// Takes a copy through the lowering, as far as order_lanes.
order_needs try_out(kernel_module twin, kernel_interface interface, const options& settings) {
  const effort_scope bounded(effort_before_simplifying(*twin.body));
  lower_thread_stops(twin);
  add_hidden_arguments(twin, interface);
  bind_argument_block(twin, interface, /*optimises=*/true);
  trim_capture_table(twin, interface);
  strengthen_waits(twin, interface);
  weaken_atomics(twin, interface, /*optimises=*/true);
  lay_out_tile_segment(twin, interface);
  lower_launch_queries(twin, interface);
  return order_lanes(twin, interface, settings);
}

void mark_urgent(llvm::ArrayRef<llvm::CallInst*> steps, const wait_loop& wait,
                 thread_pairs& threads) {
  for (const located_access* signal : signals_of_lanes(wait, threads))
    for (llvm::CallInst* step : steps)
      if (leads_to(*step, *signal, wait))
        set_pause(*step, pause::urgent_step);
}

/// Steps give all that `volatile` was for, and without it neighbours' accesses can be merged.
void drop_volatile(const located_access& access, const thread_pairs& threads) {
  if (!access.may_be_in_tile || access.origin == nullptr ||
      threads.shapes.of(access.address).is_uniform())
    return;
  if (auto* const load = llvm::dyn_cast<llvm::LoadInst>(access.instruction))
    load->setVolatile(false);
  else if (auto* const store = llvm::dyn_cast<llvm::StoreInst>(access.instruction))
    store->setVolatile(false);
}

} // namespace

std::vector<order_needs> find_order_needs(llvm::Module& source,
                                          llvm::MutableArrayRef<kernel_module> flat,
                                          llvm::ArrayRef<kernel_interface> interfaces,
                                          const options& settings) {
  std::vector<order_needs> needs(flat.size());
  std::vector<std::size_t> numbers;
  std::vector<kernel_interface> candidates;
  std::vector<std::string> entries;
  for (const auto& [number, kernel, interface] : llvm::enumerate(flat, interfaces))
    if (might_have_needs(*kernel.body, interface, settings)) {
      numbers.push_back(number);
      candidates.push_back(interface);
      entries.push_back(interface.entry_symbol);
    }
  if (candidates.empty())
    return needs;
  keep_only(source, entries);
  std::vector<kernel_module> twins = flatten_kernels(source, candidates, /*optimises=*/false);
  for (auto&& [number, twin] : llvm::zip(numbers, twins)) {
    const llvm::TimeTraceScope timing("hcamp order_needs");
    add_order_marks(twin);
    needs[number] = try_out(twin.clone(), interfaces[number], settings);
    if (needs[number].any())
      flat[number] = std::move(twin);
  }
  return needs;
}

void strengthen_waits(kernel_module& kernel, const kernel_interface& interface) {
  const thread_pairs threads(kernel, interface);
  const std::vector<located_access> accesses = find_located_accesses(*kernel.body);
  for (const wait_loop& wait : find_waits(accesses, threads)) {
    strengthen(*wait.poll->instruction);
    for (const located_access* signal : wait.signals)
      strengthen(*signal->instruction);
  }
}

order_needs order_lanes(kernel_module& kernel, kernel_interface& interface,
                        const options& settings) {
  remove_order_marks(kernel);
  thread_pairs threads(kernel, interface);
  const std::vector<located_access> accesses = find_located_accesses(*kernel.body);
  const std::vector<wait_loop> waits = find_waits(accesses, threads);
  llvm::SmallVector<llvm::CallInst*> steps = keep_lanes_with_deputies(accesses, waits, threads);
  const bool has_deputies = !steps.empty();
  if (interface.is_tiled())
    steps.append(place_steps(accesses, waits, threads, orders_only_volatile(interface, settings)));
  if (!steps.empty() && waits.empty())
    for (const located_access& access : accesses)
      drop_volatile(access, threads);

  order_needs needs;
  needs.has_steps = !steps.empty();
  needs.has_deputies = has_deputies;
  llvm::SmallSetVector<const llvm::Loop*, 4> yielding;
  for (const wait_loop& wait : waits) {
    needs.loops.push_back(wait.loop->getStartLoc());
    needs.polls.push_back(wait.poll->instruction->getDebugLoc());
    for (const located_access* signal : wait.signals)
      needs.signals.push_back(signal->instruction->getDebugLoc());
    if (!wait.poll->may_be_in_tile || wait.poll->origin == nullptr)
      mark_poll_across_tiles(*wait.poll->instruction, interface);
    if (!is_within_tile(wait, threads))
      continue;
    yielding.insert(wait.loop);
    if (!steps.empty())
      mark_urgent(steps, wait, threads);
  }
  for (const llvm::Loop* loop : yielding)
    add_wait(*loop);
  needs.waits_within_tile = !yielding.empty();
  if (!steps.empty() && yielding.empty())
    lift_steps_out_of_branches(kernel, steps);
  interface.exchanges_in_wavefronts |= needs.has_steps || needs.waits_within_tile;
  run_passes(*kernel.module, "function(dce)");
  return needs;
}

} // namespace hcamp::compiler::ordering
