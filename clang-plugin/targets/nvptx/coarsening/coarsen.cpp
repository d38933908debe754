#include "targets/nvptx/coarsening/coarsen.h"

#include "analysis/roots.h"
#include "ir/llvm_passes.h"
#include "ir/passes.h"
#include "ir/primitives.h"
#include "lowering/block_pieces.h"
#include "lowering/launch_shape.h"
#include "lowering/tile_memory.h"
#include "targets/nvptx/coarsening/costs.h"
#include "targets/nvptx/coarsening/read_only_views.h"
#include "targets/nvptx/coarsening/unrolling.h"
#include "targets/nvptx/coarsening/wide_accesses.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler::nvptx {
namespace {

void split_copies_of_records(llvm::Function& body) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(body))) {
    auto* const copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction);
    const auto* const length =
        copy != nullptr ? llvm::dyn_cast<llvm::ConstantInt>(copy->getLength()) : nullptr;
    if (length == nullptr || copy->isVolatile() ||
        length->getZExtValue() > cost::longest_split_copy)
      continue;
    const llvm::Align alignment = std::min(
        {copy->getDestAlign().valueOrOne(), copy->getSourceAlign().valueOrOne(), llvm::Align(4)});
    split_into_pieces(*copy, llvm::commonAlignment(alignment, length->getZExtValue()).value());
  }
}

std::array<llvm::Value*, 2> steps_between_threads(llvm::Function& body,
                                                  const kernel_interface& interface,
                                                  const mapping& plan) {
  launch_shape launch(body, interface);
  std::array<llvm::Value*, 2> steps{};
  for (const unsigned axis : {0, 1})
    if (plan.threads[axis] == 1 || plan.has_neighbours_on(axis, interface))
      steps[axis] = launch.getInt32(1);
    else if (!interface.is_tiled() || plan.wavefronts != wavefront_layout::none)
      steps[axis] = launch.getInt32(warp_threads);
    else if (known_tile_threads(interface) != 0)
      steps[axis] = launch.getInt32(known_tile_size(interface, axis) / plan.threads[axis]);
    else
      steps[axis] = launch.CreateUDiv(launch.tile_size(axis), launch.getInt32(plan.threads[axis]));
  return steps;
}

} // namespace

void prepare_for_mapping(kernel_module& kernel) {
  // Neighbouring elements can then be read with one instruction.
  for (llvm::GlobalVariable* variable : tile_variables(*kernel.module))
    variable->setAlignment(
        std::max(variable->getAlign().valueOrOne(), llvm::Align(widest_access_bytes)));
  split_copies_of_records(*kernel.body);
  // What such a copy has kept in a local can now be in registers.
  run_passes(*kernel.module, "function(sroa)");
  normalise_control_flow(*kernel.module);
  run(pass::fixed_loops, *kernel.module,
      [&] { unroll_fixed_loops(kernel, cost::largest_unrolled_loop); });
}

std::vector<requirement> fix_tile_sizes(kernel_module& kernel, const kernel_interface& interface) {
  std::vector<requirement> sizes;
  if (interface.has_fixed_tile() || known_tile_threads(interface) == 0)
    return sizes;
  for (unsigned axis = 0; axis < interface.rank; ++axis)
    sizes.emplace_back(interface.grid_offset + offsetof(hcamp_grid, tile) + 4 * axis, ~0U,
                       known_tile_size(interface, axis));
  for (llvm::Instruction& load : llvm::make_early_inc_range(llvm::instructions(*kernel.body))) {
    if (!load.getType()->isIntegerTy(32))
      continue;
    const std::optional<std::int64_t> offset = place_in_block(&load);
    for (const requirement& size : sizes)
      if (offset == size.offset)
        primitive::replace(load, llvm::ConstantInt::get(load.getType(), size.value));
  }
  return sizes;
}

coarse_code coarsen(kernel_module& kernel, const kernel_interface& interface, const mapping& plan) {
  llvm::Function& body = *kernel.body;
  const llvm::Module& module = *kernel.module;
  coarse_code code;
  if (plan.count() > 1 && !interface.is_tiled()) {
    llvm::ValueToValueMapTy twins;
    code.single = llvm::CloneFunction(&body, twins);
  }
  if (plan.unrolls_long_loops)
    run(pass::fixed_loops, module, [&] {
      unroll_fixed_loops(kernel, cost::largest_loop_of_single_thread);
      unroll_in_part(kernel);
    });
  if (plan.unrolls_walks)
    run(pass::walks, module, [&] { unroll_walks(kernel); });
  if (plan.count() > 1)
    run(pass::interleave, module, [&] {
      const std::array steps = steps_between_threads(body, interface, plan);
      const access_analysis analysis = analyse_body(body);
      const thread_patch threads(analysis, plan.threads);
      if (!threads.can_interleave())
        llvm::report_fatal_error("hcamp planned to interleave threads that it cannot; please "
                                 "report this, and build with -fno-coarsen meanwhile");
      code.copies = interleave(threads, steps);
    });
  if (plan.merges != merging::none)
    run(pass::wide_accesses, module,
        [&] { code.requirements = merge_accesses(body, interface, plan, code.copies); });
  if (plan.assumes_disjoint_views)
    run(pass::read_only_views, module, [&] { mark_read_only_loads(body, interface); });
  // The exchanges of a wavefront still need their copies.
  if (plan.count() > 1 && plan.wavefronts == wavefront_layout::none)
    run(pass::fixed_loops, module, [&] { unroll_in_part(kernel); });
  return code;
}

} // namespace hcamp::compiler::nvptx
